package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
)

// A checker reads libraries from export data, and checks the repository's packages from source. So nothing of the
// repository is compiled, and code with errors still has its names resolved.
type checker struct {
	listed    *listing
	positions *token.FileSet
	exports   types.Importer
	// wanted has the files whose bodies are checked.
	wanted   map[string]bool
	syntax   map[string]func() *ast.File
	packages map[*goPackage]*checkedPackage
	// declared has the symbol of each name that a local package declares outside functions.
	declared map[*types.Package]map[token.Pos]string
}

type checkedPackage struct {
	types *types.Package
	info  *types.Info
	files []*checkedFile
}

type checkedFile struct {
	path, packagePath string
	// syntax is there only if the file is wanted.
	syntax       *ast.File
	declarations []*declaration
}

func newChecker(listed *listing, wanted map[string]bool) *checker {
	positions := token.NewFileSet()
	open := func(path string) (io.ReadCloser, error) { return os.Open(listed.Packages[path].Export) }
	return &checker{
		listed:    listed,
		positions: positions,
		exports:   importer.ForCompiler(positions, "gc", open),
		wanted:    wanted,
		syntax:    map[string]func() *ast.File{},
		packages:  map[*goPackage]*checkedPackage{},
		declared:  map[*types.Package]map[token.Pos]string{},
	}
}

// parseAhead starts to parse all that these packages need, on the other processors.
func (c *checker) parseAhead(packages []*goPackage) {
	var queue []func() *ast.File
	for _, each := range c.closure(packages) {
		for _, path := range each.files() {
			if each.Export == "" && c.syntax[path] == nil {
				c.syntax[path] = c.parserOf(path)
				queue = append(queue, c.syntax[path])
			}
		}
	}
	helpers := runtime.GOMAXPROCS(0) - 1
	for first := 0; first < helpers; first++ {
		go func(at int) {
			for ; at < len(queue); at += helpers {
				queue[at]()
			}
		}(first)
	}
}

func (c *checker) parserOf(path string) func() *ast.File {
	return sync.OnceValue(func() *ast.File {
		text, _ := os.ReadFile(path)
		file := parse(c.positions, path, text)
		if c.wanted[path] {
			return file
		}
		return withoutBodies(file)
	})
}

// closure gives the packages and what source code among them imports, each after its imports.
func (c *checker) closure(packages []*goPackage) []*goPackage {
	var all []*goPackage
	isSeen := map[*goPackage]bool{}
	var visit func(each *goPackage)
	visit = func(each *goPackage) {
		if isSeen[each] {
			return
		}
		isSeen[each] = true
		for _, other := range each.Imports {
			if each.Export == "" {
				visit(c.listed.Packages[other])
			}
		}
		all = append(all, each)
	}
	for _, each := range packages {
		visit(each)
	}
	return all
}

// libraries loads all that the packages import from outside their module. It also gives the packages that those
// mention, with as much of them as is mentioned.
func (c *checker) libraries(packages []*goPackage) []*types.Package {
	var all []*types.Package
	isSeen := map[*types.Package]bool{nil: true}
	for _, each := range c.closure(packages) {
		if each.IsOwn {
			continue
		}
		loaded, _ := c.load(each)
		mentioned := []*types.Package{loaded}
		if loaded != nil && each.Export != "" {
			mentioned = append(mentioned, loaded.Imports()...)
		}
		for _, library := range mentioned {
			if !isSeen[library] {
				isSeen[library] = true
				all = append(all, library)
			}
		}
	}
	return all
}

func (c *checker) load(p *goPackage) (*types.Package, error) {
	switch {
	case p.ImportPath == "unsafe":
		return types.Unsafe, nil
	case p.Export != "":
		return c.exports.Import(p.ImportPath)
	case p.isMissing():
		return nil, errors.New("it has no files")
	}
	return c.check(p).types, nil
}

func (c *checker) check(p *goPackage) *checkedPackage {
	if known := c.packages[p]; known != nil {
		return known
	}
	checked := &checkedPackage{types: types.NewPackage(p.path(), p.Name)}
	c.packages[p] = checked
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	var files []*checkedFile
	var syntax []*ast.File
	for _, path := range p.files() {
		file, whole := &checkedFile{path: path, packagePath: p.path()}, c.syntax[path]()
		// The type checker passes over a file of another package.
		if !whole.Package.IsValid() || whole.Name.Name != p.Name {
			continue
		}
		if c.wanted[path] && p.isHomeOf(path) {
			file.syntax, checked.info = whole, info
		} else {
			whole = withoutBodies(whole)
		}
		files, syntax = append(files, file), append(syntax, whole)
	}
	if checked.info != nil {
		info.Uses = map[*ast.Ident]types.Object{}
	}

	// A crash costs only the documents of this package.
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "%s could not be checked: %v\n", p.ImportPath, cause)
		}
	}()
	config := &types.Config{
		Importer:         imports{c, p},
		FakeImportC:      true,
		IgnoreFuncBodies: checked.info == nil,
		Error:            func(error) {},
	}
	_ = types.NewChecker(config, c.positions, checked.types, info).Files(syntax)
	if p.IsLocal {
		symbols := map[token.Pos]string{}
		for at, file := range files {
			file.declarations = declarationsIn(syntax[at], info, p)
			for _, each := range file.declarations {
				symbols[each.object.Pos()] = each.symbol
			}
		}
		c.declared[checked.types] = symbols
	}
	checked.files = files
	return checked
}

// imports resolves those of one package.
type imports struct {
	checker *checker
	from    *goPackage
}

func (i imports) Import(path string) (*types.Package, error) {
	if id, isMapped := i.from.ImportMap[path]; isMapped {
		path = id
	}
	if !slices.Contains(i.from.Imports, path) {
		return nil, errors.New("it is not listed, or closes a cycle")
	}
	return i.checker.load(i.checker.listed.Packages[path])
}

// parse gives as much of a file as can be read.
func parse(positions *token.FileSet, path string, text []byte) *ast.File {
	// Without AllErrors, the parser gives up at the tenth.
	file, _ := parser.ParseFile(positions, path, text, parser.AllErrors|parser.SkipObjectResolution)
	return file
}

func withoutBodies(file *ast.File) *ast.File {
	bare := *file
	bare.Decls = slices.Clone(file.Decls)
	for at, each := range bare.Decls {
		if function, ok := each.(*ast.FuncDecl); ok && function.Body != nil {
			head := *function
			head.Body = nil
			bare.Decls[at] = &head
		}
	}
	return &bare
}
