export { javaSketch as csharpSketch } from '../java/sketch.ts';
