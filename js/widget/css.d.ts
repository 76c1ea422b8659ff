// The bundler inlines the widget's style sheet as text.
declare module "*/widget.css" {
  const text: string;
  export default text;
}
