export { javaNaming as phpNaming } from '../java/naming.ts';
