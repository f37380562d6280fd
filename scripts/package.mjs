import { buildProject } from './lib/project.mjs';
import { packageExtension } from './lib/vsix.mjs';

buildProject();
packageExtension();
