export { javaSketch as phpSketch } from '../java/sketch.ts';
