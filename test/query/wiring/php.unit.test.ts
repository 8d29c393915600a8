import { expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { wiringOf } from '../../support/wiring.ts';

const controller = (name, methods) =>
  `<?php namespace App\\Http\\Controllers; class ${name} { ${methods.map((each) => `function ${each}() {}`).join(' ')} }`;

test("finds Laravel's routes, and the tests that request them", async () => {
  const { routes, callers, entryPoints } = wiringOf(
    await inMemory({
      'app/Http/Controllers/Photos.php': controller('Photos', ['index', 'show', 'update', 'legacy', 'crop']),
      'app/Http/Controllers/Ping.php': controller('Ping', ['__invoke']),
      'bootstrap/app.php': String.raw`<?php
        use Illuminate\Foundation\Application;
        return Application::configure()->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php');`,
      'routes/web.php': String.raw`<?php
        use App\Http\Controllers\{Photos, Ping};
        use Illuminate\Support\Facades\Route;
        Route::get('/', function () {});
        Route::middleware('auth')->prefix('admin')->name('admin.')->group(function () {
          Route::group(['prefix' => 'v1'], fn () => Route::match(['get', 'post'], 'ping', Ping::class));
          Route::controller(Photos::class)->group(function () { Route::post('crop/{photo:slug}', 'crop')->name('crop'); });
          require __DIR__.'/old.php';
        });
        Route::get('after', [Photos::class, 'index']);`,
      'app/Providers/Routes.php': String.raw`<?php
        use Illuminate\Support\Facades\Route;
        class Routes { function map() { Route::group(['prefix' => 'hooks'], function () { require base_path('routes/hooks.php'); }); } }`,
      'routes/hooks.php': "<?php Route::post('paid', 'Ping@__invoke');",
      'routes/old.php': "<?php Route::get('old/{path}', 'Photos@legacy')->where('path', '.*');",
      'routes/api.php': String.raw`<?php
        Route::apiResource('albums.photos', App\Http\Controllers\Photos::class)->only(['show', 'update']);`,
      'tests/PhotoTest.php': String.raw`<?php
        use Illuminate\Foundation\Testing\TestCase;
        class PhotoTest extends TestCase {
          function testShow() { $this->getJson('/api/albums/1/photos/2'); }
          function testCrop() { $this->actingAs(1)->post(route('admin.crop', 1)); }
        }`,
    }),
  );
  expect(await routes('.')).toEqual([
    'GET / GET /',
    'GET /admin/old/{path...} legacy',
    'GET /admin/v1/ping __invoke',
    'GET /after index',
    'GET /api/albums/{album}/photos/{photo} show',
    'PATCH /api/albums/{album}/photos/{photo} update',
    'POST /admin/crop/{photo} crop',
    'POST /admin/v1/ping __invoke',
    'POST /hooks/paid __invoke',
    'PUT /api/albums/{album}/photos/{photo} update',
  ]);
  expect(await callers('Photos::show')).toEqual(['testShow request']);
  expect(await callers('Photos::crop')).toContain('testCrop request');
  expect(await entryPoints('testShow')).toEqual(['test testShow']);
});

test("finds Symfony's routes in attributes, annotations and YAML", async () => {
  const { routes, callers, entryPoints } = wiringOf(
    await inMemory({
      'src/Controller/Blog.php': String.raw`<?php
        namespace App\Controller;
        use Symfony\Component\Routing\Attribute\Route;
        #[Route('/blog', name: 'blog_')]
        class Blog {
          const PAGE = '/page';
          #[Route(self::PAGE . '/{page<\d+>?1}', methods: ['GET'])]
          #[Route(path: '/')]
          function index() {}
        }
        #[Route('/health', methods: 'GET')]
        class Health { function __invoke() {} }`,
      'src/Admin/Users.php': String.raw`<?php
        namespace App\Admin;
        use Symfony\Component\Routing\Annotation\Route;
        /** @Route("/users") */
        class Users {
          /**
           * @Route("/{id}", requirements={"id"="\d+"},
           *   methods={"PUT", "DELETE"})
           */
          function change() {}
          function export() {}
        }`,
      'src/Sweep.php': String.raw`<?php
        use Symfony\Component\Console\Attribute\AsCommand;
        #[AsCommand(name: 'app:sweep')] class Sweep { function execute() {} }`,
      'config/routes.yaml': String.raw`
        admin: { resource: ../src/Admin/, type: annotation, prefix: /admin }
        export:
          path: /export
          controller: App\Admin\Users::export
          methods: GET|POST`,
      'tests/BlogTest.php': String.raw`<?php
        use Symfony\Bundle\FrameworkBundle\Test\WebTestCase;
        class BlogTest extends WebTestCase {
          function testIndex() { $client = static::createClient(); $client->request('GET', '/blog/page/2'); }
        }`,
    }),
  );
  expect(await routes('.')).toEqual([
    'ANY /blog/ index',
    'DELETE /admin/users/{id} change',
    'GET /blog/page/{page?} index',
    'GET /export export',
    'GET /health __invoke',
    'POST /export export',
    'PUT /admin/users/{id} change',
  ]);
  expect(await callers('Blog::index')).toEqual(['testIndex request']);
  expect(await entryPoints('Sweep::execute')).toEqual(['command app:sweep']);
});

test("takes the prefix that Symfony's settings give to all controllers", async () => {
  const { routes } = wiringOf(
    await inMemory({
      'site/src/Home.php': String.raw`<?php
        use Symfony\Component\Routing\Attribute\Route;
        class Home { #[Route('/home')] function show() {} }`,
      'site/config/routes.yaml': 'controllers: { resource: routing.controllers, prefix: "/{_locale}" }',
    }),
  );
  expect(await routes('.')).toEqual(['ANY /{_locale}/home show']);
});

test('a file that makes routes in a way that is not read is a gap', async () => {
  const repo = await inMemory({
    'config/routes.php': "<?php return function (RoutingConfigurator $routes) { $routes->add('home', '/'); };",
    'config/routes.xml': '<routes xmlns="http://symfony.com/schema/routing"><route id="a" path="/a"/></routes>',
    'routes/web.php': "<?php Route::singleton('profile', Profile::class);",
  });
  const { meta } = await repo.get('routes { meta { complete gaps { file } } }');
  expect([meta.complete, ...meta.gaps.map(({ file }) => file)]).toEqual([
    false,
    'routes/web.php',
    'config/routes.php',
    'config/routes.xml',
  ]);
});
