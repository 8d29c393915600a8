export { javaPackaging as csharpPackaging } from '../java/packaging.ts';
