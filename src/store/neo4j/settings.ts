import fs from 'node:fs';
import path from 'node:path';
import { MB } from '../../core/host/disk.ts';
import { LOOPBACK } from '../../core/host/network.ts';

/** Writes the configuration of the Neo4j that lives in `folder`. It must precede every start, the first above all. */
export function writeSettings(
  folder: string,
  ports: Ports,
  memory: MemorySizes,
  extra: Record<string, string> = {},
): void {
  const settings = {
    ...PRIVACY_SETTINGS,
    'server.default_listen_address': LOOPBACK,
    'server.bolt.enabled': 'true',
    'server.bolt.listen_address': `${LOOPBACK}:${ports.bolt}`,
    'server.bolt.advertised_address': `${LOOPBACK}:${ports.bolt}`,
    'server.http.enabled': 'true',
    'server.http.listen_address': `${LOOPBACK}:${ports.http}`,
    'server.http.advertised_address': `${LOOPBACK}:${ports.http}`,
    'server.http_enabled_modules': 'BROWSER',
    'server.https.enabled': 'false',
    'dbms.security.auth_enabled': 'true',
    'dbms.security.http_static_content_security_policy_header': browserPolicy(`${LOOPBACK}:${ports.bolt}`),
    // Browser's "Connect result nodes" would add every stored edge between the nodes that it draws, from any snapshot.
    'browser.post_connect_cmd': 'config autoComplete: false',
    'server.memory.pagecache.size': `${memory.pageCache / MB}m`,
    'db.transaction.timeout': '10m',
    'db.logs.query.enabled': 'OFF',
    'db.tx_log.preallocate': 'false',
    'db.store.files.preallocate': 'false',
    // A log is needed only until the next checkpoint, which is skipped while nothing is written.
    'db.checkpoint.interval.time': '3s',
    'db.tx_log.rotation.size': '4m',
    'db.tx_log.rotation.retention_policy': 'keep_none',
    // Otherwise a statement is planned again for each order of size of each list that it is given.
    'internal.cypher.use_parameter_size': 'false',
    // Otherwise a statement is planned again once it has run ten times, to compile expressions, which Community cannot.
    'internal.cypher.expression_engine': 'INTERPRETED',
    // By default the full-text index merges its files two at a time, and so writes each term many times over.
    'internal.dbms.index.lucene.merge_factor': '10',
    // The default quiet period makes a stop take over ten seconds.
    'internal.dbms.bolt.netty_server_shutdown_quiet_period_duration': '100ms',
    ...extra,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  const conf = path.join(folder, 'conf');
  fs.mkdirSync(conf, { recursive: true });
  fs.writeFileSync(path.join(conf, 'neo4j.conf'), `# Lodegraph rewrites this file at every start.\n${lines.join('')}`);
  fs.writeFileSync(path.join(conf, 'user-logs.xml'), USER_LOGS);
  fs.writeFileSync(path.join(conf, 'server-logs.xml'), SERVER_LOGS);
}

export interface Ports {
  bolt: number;
  http: number;
}

/** In bytes. */
export interface MemorySizes {
  heap: number;
  pageCache: number;
}

/** By default Neo4j reports its usage, broadcasts on the local network, and lets a query read local files. */
export const PRIVACY_SETTINGS = {
  'dbms.usage_report.enabled': 'false',
  'client.allow_telemetry': 'false',
  'dbms.fleet_manager.enabled': 'false',
  'server.fleet_discovery.enabled': 'false',
  'dbms.security.allow_csv_import_from_file_urls': 'false',
};

/** Without this policy, Browser's page calls outside hosts. */
function browserPolicy(bolt: string): string {
  return `default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; connect-src 'self' ws://${bolt}`;
}

const LAYOUT = '<PatternLayout pattern="%d{ISO8601} %-5p %m%n"/>';

/** Standard output only: we read it to learn that Neo4j has started, and keep it in our own log. */
const USER_LOGS = `<Configuration status="ERROR">
  <Appenders><Console name="Console" target="SYSTEM_OUT">${LAYOUT}</Console></Appenders>
  <Loggers><Root level="INFO"><AppenderRef ref="Console"/></Root></Loggers>
</Configuration>
`;

/**
 * One small debug log, where the defaults keep several logs of up to 160 MB each. Paths start at Neo4j's folder. Neo4j
 * starts even if it cannot open its database, and says so only here.
 */
const SERVER_LOGS = `<Configuration status="ERROR">
  <Appenders>
    <RollingRandomAccessFile name="DebugLog" fileName="../logs/neo4j-debug.log"
        filePattern="../logs/neo4j-debug.log.%i">
      ${LAYOUT}
      <Policies><SizeBasedTriggeringPolicy size="5 MB"/></Policies>
      <DefaultRolloverStrategy fileIndex="min" max="1"/>
    </RollingRandomAccessFile>
    <Console name="Console" target="SYSTEM_OUT">
      ${LAYOUT}
      <RegexFilter regex="Failed to start DatabaseId.*" onMatch="ACCEPT" onMismatch="DENY"/>
    </Console>
  </Appenders>
  <Loggers><Root level="INFO"><AppenderRef ref="DebugLog"/><AppenderRef ref="Console" level="ERROR"/></Root></Loggers>
</Configuration>
`;
