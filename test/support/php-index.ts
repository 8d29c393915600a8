import { marked } from './marked.ts';
import { scipIndex } from './scip.ts';

/** A small PHP project as scip-php would index it, with all 13 kinds of node and of edge. */
export function phpIndex(version = '1.0') {
  const prefix = `scip-php composer a/shop ${version} `;
  const types = marked(
    'src/types.php',
    `
    <?php
    ⟦interface «Saves=App/Saves#» { ⟦function «save=App/Saves#save().»();⟧ }⟧
    ⟦trait «Logs=App/Logs#» { ⟦function «log=App/Logs#log().»() {}⟧ }⟧
    ⟦enum «Unit=App/Unit#»: int implements «Saves→App/Saves#» {
      const «BASE=App/Unit#BASE.» = 1;
      case «Each=App/Unit#Each.» = 1;
      ⟦function «save=App/Unit#save().»() {}⟧
    }⟧
    ⟦class «Top=App/Top#» implements «Saves→App/Saves#» {
      ⟦function «__construct=App/Top#__construct().»(private «Top→App/Top#» «$next=App/Top#$next.») {}⟧
      ⟦function «save=App/Top#save().»() {}⟧
      ⟦function «with=App/Top#with().»(«$n=App/Top#with().($n)») {}⟧
      ⟦private function «hidden=App/Top#hidden().»() {}⟧
    }⟧
    ⟦class «Mid=App/Mid#» extends «Top→App/Top#» { ⟦function «save=App/Mid#save().»() {}⟧ }⟧`,
    {
      prefix,
      symbols: {
        'App/Saves#': 'interface Saves',
        'App/Logs#': 'trait Logs',
        'App/Unit#': 'enum Unit',
        'App/Unit#BASE.': 'public BASE = 1',
        'App/Unit#Each.': 'case Each = 1;',
        'App/Top#': ['class Top implements \\App\\Saves', 'implements App/Saves#'],
        'App/Top#$next.': ['private \\App\\Top $next', 'type App/Top#'],
        'App/Top#hidden().': 'private function hidden()',
        'App/Mid#': ['class Mid extends App\\Top', 'extends App/Top#'],
      },
    },
  );
  const low = marked(
    'src/Low.php',
    `
    <?php
    use «App\\Mid→App/Mid#»;
    ⟦class «Low=App/Low#» extends «Mid→App/Mid#» {
      use «Logs→App/Logs#»;
      ⟦function «save=App/Low#save().»() { parent::«with→App/Top#with().»(1); }⟧
      ⟦function «hidden=App/Low#hidden().»() {}⟧
    }⟧
    ⟦function «make=App/make().»(«$top=App/make().($top)»): «Low→App/Low#» {
    $x = $top->«with→App/Top#with().»(1)->«with→App/Top#with().»($top); /* é面😀 */ «strlen→scip-php composer php 8.3 strlen().»('');
    return new «Low→App/Low#»($x);
    }⟧`,
    {
      prefix,
      symbols: {
        'App/Low#': ['class Low extends App\\Mid', 'extends App/Mid#', 'both App/Logs#'],
        'App/Low#save().': [
          'public function save()',
          'both App/Mid#save().',
          'both App/Top#save().',
          'both App/Saves#save().',
        ],
        'App/Low#hidden().': ['public function hidden()', 'both App/Top#hidden().'],
        'App/make().': 'function make($top): \\App\\Low',
      },
    },
  );
  const at = (file, line, column) => ({ id: `${file}:${line}:${column}`, file, line, column });
  const [top, chain, one, x] = [at(low.path, 8, 14), at(low.path, 9, 5), at(low.path, 9, 16), at(low.path, 9, 0)];
  const call = (place, kind, callee, rest = {}) => ({
    ...place,
    kind,
    caller: `${prefix}App/make().`,
    callee: prefix + callee,
    arguments: [],
    ...rest,
  });
  const given = ({ id }, expression) => [{ position: 0, value: id, expression }];
  const links = [
    call(chain, 'method', 'App/Top#with().', { receiver: top.id, arguments: given(one, '1') }),
    call(chain, 'method', 'App/Top#with().', {
      receiver: chain.id,
      arguments: given(top, '$top'),
      returnType: 'scip-php synthetic union . Top|null#',
    }),
  ];
  return scipIndex([types, low], {
    calls: {
      calls: [
        call(at(low.path, 5, 20), 'method_static', 'App/Mid#with().', { caller: `${prefix}App/Low#save().` }),
        // The indexer may repeat a chain.
        ...links,
        ...links,
        call(at(low.path, 10, 7), 'constructor', 'App/Low#__construct().', { arguments: given(x, '$x') }),
      ],
      values: [
        { ...at(types.path, 10, 35), kind: 'parameter', symbol: `${prefix}App/Top#__construct().($next)` },
        { ...top, kind: 'parameter', symbol: `${prefix}App/make().($top)` },
        { ...one, kind: 'literal' },
        { ...chain, kind: 'result', sourceCall: chain.id },
        { ...x, kind: 'local', symbol: `${prefix}App/make().local$x@9`, sourceCall: chain.id },
      ],
    },
  });
}
