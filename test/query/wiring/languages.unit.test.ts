import { expect, test } from 'vitest';
import { inMemory } from '../../support/in-memory.ts';
import { needs } from '../../support/languages.ts';
import { wiringOf } from '../../support/wiring.ts';

// None of these frameworks is installed.
test('FastAPI, Flask and Django, and the front end and tests that request them', async (context) => {
  needs(context, 'Python');
  const repo = await inMemory({
    'fast/__init__.py': '',
    'fast/config.py': 'class Settings:\n    API: str = "/api/v1"\nsettings = Settings()',
    'fast/main.py': `
        from fastapi import Depends, FastAPI
        from fast import items
        from fast.config import settings
        def current_user(): ...
        app = FastAPI()
        app.include_router(items.router, prefix=settings.API, dependencies=[Depends(current_user)])`,
    'fast/items.py': `
        from fastapi import APIRouter
        from pydantic import BaseModel
        class Base(BaseModel):
            title: str
        class Item(Base): ...
        def describe(item: Item): return item.title
        class Own(APIRouter):
            def __init__(self, **settings): super().__init__(**settings)
        router = Own(prefix="/items")
        @router.get("/")
        def read_items(): ...
        @router.api_route("/{name:path}", methods=["PUT"])
        def put_item(name, item: Item): ...`,
    'tests/conftest.py': `
        import pytest
        from fastapi.testclient import TestClient
        from fast.main import app
        @pytest.fixture
        def client():
            with TestClient(app) as made:
                yield made`,
    'tests/test_items.py': `
        from fast.config import settings
        def test_read(client):
            client.get(f"{settings.API}/items/")`,
    'web/items.ts': "export const save = (name) => fetch('/api/v1/items/a/' + name, { method: 'put' });",
    'blog/__init__.py': `
        from flask import Flask
        def create_app():
            app = Flask(__name__)
            from . import views
            app.register_blueprint(views.bp, url_prefix="/blog")
            app.add_url_rule("/notes", view_func=views.Notes.as_view("notes"))
            return app`,
    'blog/views.py': `
        import click
        from flask import Blueprint
        from flask.views import MethodView
        bp = Blueprint("blog", __name__, url_prefix="/replaced")
        @bp.route("/<int:id>", methods=("GET", "POST"))
        def update(id): ...
        class Notes(MethodView):
            def delete(self): ...
        @click.command("init-db")
        def init_db(): ...`,
    'site_/__init__.py': '',
    'site_/settings.py': 'ROOT_URLCONF = "site_.urls"',
    'site_/urls.py': `
        from django.contrib import admin
        from django.urls import include, path
        urlpatterns = [path("admin/", admin.site.urls), path("polls/", include("site_.polls"))]`,
    'site_/polls.py': `
        from django.urls import include, path, re_path
        from rest_framework import routers
        from . import views
        app_name = "polls"
        class Own(routers.DefaultRouter):
            @property
            def urls(self): return super().urls
        router = Own()
        router.register("votes", views.Votes, basename="vote")
        urlpatterns = [path("<int:pk>/", views.detail, name="detail"), path("api/", include(router.urls))]
        urlpatterns += [re_path(r"^year/(?P<year>[0-9]{4})/$", views.Year.as_view())]`,
    'site_/views.py': `
        from django.views.generic import FormView
        from rest_framework import viewsets
        from rest_framework.decorators import action
        def detail(request, pk): ...
        class Year(FormView):
            def post(self, request): ...
        class Votes(viewsets.ReadOnlyModelViewSet):
            @action(detail=True, methods=["post"])
            def undo(self, request): ...`,
    'site_/templates/poll.html': `<a href="{% url 'polls:detail' 1 %}">{% url 'other:detail' %}</a>`,
    'tests/test_polls.py': `
        from django.test import TestCase
        from django.urls import reverse
        class Polls(TestCase):
            def test_named(self):
                self.client.get(reverse("polls:detail", args=[1]))
            def test_written(self):
                self.client.post("/polls/api/votes/%d/undo/" % 1)`,
  });
  const wiring = wiringOf(repo);
  const { items } = await repo.get('impact(symbols: ["Base.title"], depth: 2) { items { symbol { name } } }');
  expect(items).toContainEqual({ symbol: { name: 'save' } });
  expect(await wiring.routes('fast')).toEqual([
    'GET /api/v1/items/ read_items',
    'PUT /api/v1/items/{name...} put_item',
  ]);
  expect(await wiring.routes('blog')).toEqual([
    'DELETE /notes delete',
    'GET /blog/{id} update',
    'POST /blog/{id} update',
  ]);
  expect(await wiring.routes('site_')).toEqual([
    'ANY /polls/{pk}/ detail',
    'GET /polls/api/votes/ Votes',
    'GET /polls/api/votes/{pk}/ Votes',
    'GET /polls/year/{year}/ Year',
    'POST /polls/api/votes/{pk}/undo/ undo',
    'POST /polls/year/{year}/ post',
  ]);
  expect(await wiring.callers('read_items')).toEqual(['test_read request']);
  expect(await wiring.callers('put_item')).toEqual(['save request']);
  expect(await wiring.callers('views.detail')).toEqual(['test_named request', 'undefined ?template']);
  expect(await wiring.callers('undo')).toEqual(['test_written request']);
  expect(await wiring.uses('read_items', 'middleware')).toEqual(['current_user']);
  expect(await wiring.entryPoints('init_db')).toEqual(['command init-db']);
  expect(await wiring.isComplete('read_items')).toBe(true);
});

test('net/http, chi and Gin', async (context) => {
  needs(context, 'Go');
  const repo = await inMemory({
    'go.mod': 'module shop\n\ngo 1.22\n',
    'plain/main.go': `
        package plain
        import (
          "fmt"
          "net/http"
        )
        const base = "/api"
        type Server struct{ mux *http.ServeMux }
        func (s *Server) show(w http.ResponseWriter, r *http.Request) {}
        func (s *Server) create() http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) {} }
        func logged(next http.Handler) http.Handler { return next }
        func (s *Server) routes() {
          s.mux.HandleFunc("GET /items/{id}", s.show)
          s.mux.Handle("POST /items", logged(s.create()))
        }
        func Start() {
          s := &Server{mux: http.NewServeMux()}
          s.routes()
          http.Handle(base+"/", http.StripPrefix(base, s.mux))
        }
        func Fetch(host string, id int) { http.Get(fmt.Sprintf("%s/api/items/%d", host, id)) }`,
    'chi/main.go': `
        package chi
        import "github.com/go-chi/chi/v5"
        func listUsers() {}
        func stats() {}
        func auth() {}
        func admin() chi.Router {
          r := chi.NewRouter()
          r.With(auth).Get("/stats", stats)
          return r
        }
        func Start() {
          r := chi.NewRouter()
          r.Route("/users", func(r chi.Router) { r.Get("/{id:[0-9]+}", listUsers) })
          r.Mount("/admin", admin())
        }`,
    'lost/main.go': `
        package lost
        import "github.com/go-chi/chi/v5"
        func report() {}
        func Reports() chi.Router {
          r := chi.NewRouter()
          r.Get("/report", report)
          return r
        }`,
    'gin/main.go': `
        package gin
        import "github.com/gin-gonic/gin"
        func login() {}
        func register(group *gin.RouterGroup) { group.POST("/login/:kind", login) }
        func Start() {
          v1 := gin.Default().Group("/v1")
          register(v1.Group("/auth"))
        }`,
  });
  const wiring = wiringOf(repo);
  expect(await wiring.routes('plain')).toEqual(['GET /api/items/{id} show', 'POST /api/items create']);
  expect(await wiring.routes('chi')).toEqual(['GET /admin/stats stats', 'GET /users/{id} listUsers']);
  expect(await wiring.routes('gin')).toEqual(['POST /v1/auth/login/{kind} login']);
  expect(await wiring.callers('show')).toEqual(['Fetch request']);
  expect(await wiring.uses('stats', 'middleware')).toEqual(['auth']);
  // Once something unknown is mounted, a router that seemed to serve by itself may be that.
  const mounting =
    'package lost\nimport "github.com/go-chi/chi/v5"\nfunc Add(r *chi.Mux, parts []chi.Router) { r.Mount("/v1", parts[0]) }';
  expect(await wiring.routes('lost')).toEqual(['GET /report report']);
  expect(await wiringOf(await repo.edited({ 'lost/add.go': mounting })).routes('lost')).toContain(
    'GET …/report report',
  );
});

test('Spring', async (context) => {
  needs(context, 'Java');
  const wiring = wiringOf(
    await inMemory({
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
        <dependencies><dependency><groupId>org.springframework</groupId><artifactId>spring-webmvc</artifactId><version>7.0.11</version></dependency></dependencies></project>`,
      'src/main/java/shop/Pets.java': `
        package shop;
        import org.springframework.context.annotation.Bean;
        import org.springframework.web.bind.annotation.*;
        interface Clock {}
        @RestController
        @RequestMapping(Pets.BASE + "/pets")
        class Pets {
          static final String BASE = "/api";
          Pets(Clock clock) {}
          @GetMapping({ "/{id}", "/by-id/{id}" }) void find() {}
          @PostMapping void add() {}
        }
        class Setup { @Bean Clock system() { return null; } }`,
    }),
  );
  expect(await wiring.routes('src')).toEqual([
    'GET /api/pets/by-id/{id} find',
    'GET /api/pets/{id} find',
    'POST /api/pets add',
  ]);
  expect(await wiring.callers('Setup.system')).toEqual(['constructor injection']);
});

test('axum', async (context) => {
  needs(context, 'Rust');
  const wiring = wiringOf(
    await inMemory({
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/main.rs': `
        use axum::{routing::{get, post}, Router};
        async fn list() {}
        async fn add() {}
        async fn login() {}
        fn users() -> Router { Router::new().route("/", get(list).post(add)).with_state(()) }
        fn main() {
            let app = Router::new().nest("/users", users());
            let app = app.merge(Router::new().route("/login/{kind}", post(login)));
        }`,
    }),
  );
  expect(await wiring.routes('src')).toEqual(['GET /users list', 'POST /login/{kind} login', 'POST /users add']);
});
