export { javaPackaging as phpPackaging } from '../java/packaging.ts';
