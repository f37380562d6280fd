import { fail, findOnPath, runProgram } from './project.mjs';

const OFFLINE_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Returns $CHROMIUM, else `chromium` on PATH. If neither exists and the user is root, installs Debian's package. */
export function ensureChromium() {
  const path = process.env.CHROMIUM ?? findOnPath('chromium');
  if (path) return path;
  if (process.getuid() !== 0 || !findOnPath('apt-get')) {
    fail(
      'The editor tests need Chromium. Run `sudo apt-get install chromium`, or set CHROMIUM to the path of a Chromium or Chrome.',
    );
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  runProgram('apt-get', ['update', '-qq'], { env });
  runProgram('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'], { env });
  return findOnPath('chromium');
}

export async function launchChromium() {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: ensureChromium(), args: OFFLINE_FLAGS });
}
