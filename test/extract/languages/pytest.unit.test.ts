import { describe } from 'vitest';
import { project } from '../../query/possible/support.ts';

const fixture = (name, options = '', parameters = '') => `@pytest.fixture${options}\ndef ${name}(${parameters}): ...`;
const module = (...parts) => ['import pytest', ...parts].join('\n');

describe("pytest's fixtures", () => {
  project(
    'Python',
    {
      'conftest.py': module('pytest_plugins = ["support.plugin"]', 'from support.shared import *'),
      'support/plugin.py': module(fixture('plugged')),
      'support/shared.py': module(fixture('starred')),
      'support/single.py': module(fixture('original')),
      'support/installed.py': module(fixture('far')),
      'tests/conftest.py': module(
        fixture('schema'),
        fixture('size'),
        fixture('db'),
        fixture('session', '', 'db, backend'),
        fixture('_make_user', '(name="user")'),
        fixture('late'),
        fixture('chosen'),
        fixture('idle'),
      ),
      'tests/auto/conftest.py': module(fixture('clean', '(autouse=True)')),
      'tests/auto/test_auto.py': 'def test_a(): ...\ndef helper(): ...\nclass TestB:\n    def test_b(self): ...',
      'tests/test_found.py': module(
        'from support.single import original as renamed',
        'def test_plugin(plugged): ...',
        'def test_star(starred): ...',
        'def test_import(renamed): ...',
        'def test_named(user): ...',
        'def test_late(request): request.getfixturevalue("late")',
        '@pytest.mark.parametrize("name", ["chosen"])',
        'def test_chosen(request, name): request.getfixturevalue(name)',
        'def test_far(far): ...',
      ),
      'tests/test_marks.py': module('pytestmark = [pytest.mark.usefixtures("schema")]', 'def test_marked(): ...'),
      'tests/test_filled.py': module(
        'from unittest import mock',
        '@pytest.mark.parametrize("other, size", [(1, 2)])',
        'def test_direct(other, size): ...',
        '@pytest.mark.parametrize(["size"], [(1,)], indirect=True)',
        'def test_indirect(size): ...',
        '@mock.patch("os.stat")',
        'def test_patched(size): ...',
        '@pytest.mark.parametrize("size", [1])',
        'class TestAll:\n    def test_one(self, size): ...',
        '@pytest.mark.usefixtures("schema")',
        'def test_used(): ...',
      ),
      'tests/test_override.py': module(fixture('db', '', 'db'), fixture('backend'), 'def test_session(session): ...'),
      'tests/test_again.py': module('from tests.test_found import test_named', fixture('user')),
      'tests/test_paths.py': module(fixture('tmp_path_factory'), 'def test_folder(tmpdir): ...'),
      'tests/base.py': module(
        'class Base:',
        '    @pytest.fixture\n    def store(self): ...',
        '    def test_store(self, store): ...',
      ),
      'tests/test_heirs.py': module(
        'from tests.base import Base',
        'class TestSame(Base):\n    def test_more(self, store): ...',
        'class TestOther(Base):\n    @pytest.fixture\n    def store(self): ...',
      ),
      'plugins/__init__.py': '',
      'plugins/csv_out.py': 'def export(): ...',
      'run.py':
        'import importlib\ndef go(name):\n    module = importlib.import_module(f"plugins.{name}_out")\n    module.export()',
    },
    [
      ['from a plugin', 'plugged', 'tests/test_found.py:3 complete'],
      ['imported into a conftest', 'starred', 'tests/test_found.py:4 complete'],
      ['imported under another name', 'original', 'tests/test_found.py:5 complete'],
      ['with a name of its own', '_make_user', 'tests/test_found.py:6 complete'],
      ['asked for in a body', 'late', 'tests/test_found.py:7 complete'],
      ['asked for by a parameter', 'chosen', 'tests/test_found.py:8 complete'],
      ['of a plugin that no source names', 'far', 'tests/test_found.py:10?unresolved support/installed.py:2?decorator'],
      ['that nothing asks for', 'idle', 'tests/conftest.py:16?decorator'],
      ['autouse, in its folder alone', 'clean', 'tests/auto/test_auto.py:1 tests/auto/test_auto.py:4 complete'],
      ['usefixtures', 'schema', 'tests/test_filled.py:12 tests/test_marks.py:3 complete'],
      ['a parameter that something else fills is none', 'conftest.size', 'tests/test_filled.py:6 complete'],
      ['one that is replaced', 'conftest.db', 'tests/conftest.py:9 tests/test_override.py:3 complete'],
      ['its replacement, through a shared fixture', 'test_override.db', 'tests/test_override.py:6 complete'],
      ['one that only the test has', 'test_override.backend', 'tests/conftest.py:9 tests/test_override.py:6 complete'],
      ['for an imported test', 'test_again.user', 'tests/test_again.py:2 complete'],
      ["one that pytest's own needs", 'tmp_path_factory', 'tests/test_paths.py:4 complete'],
      ['inherited', 'Base.store', 'tests/base.py:5 tests/test_heirs.py:4 complete'],
      [
        'for an inherited test',
        'TestOther.store',
        'tests/base.py:5 tests/test_heirs.py:4 tests/test_heirs.py:5 complete',
      ],
      ['a module that importlib loads', 'usages plugins/csv_out.py', 'run.py:3 run.py:4 run.py:3?computed_import'],
      ['a call on that', 'export', 'run.py:4 run.py:3?computed_import'],
    ],
  );
});
