declare module "*.woff2" {
  const path: string;
  export default path;
}

declare module "*.min.js" {
  const path: string;
  export default path;
}
