export { javaNaming as csharpNaming } from '../java/naming.ts';
