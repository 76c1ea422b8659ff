mod blobs;
mod captions;
mod latex;
mod markdown;
mod organizer;
