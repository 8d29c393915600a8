package main

import (
	"go/types"
	"strings"
)

// names gives symbols to the objects of the type checker.
type names struct {
	*checker
	// ofPackages goes by path, which the copies of a package for tests share.
	ofPackages  map[string]string
	ofLibraries map[types.Object]string
	owners      map[*types.Package]map[fieldPlace]*types.TypeName
}

// A fieldPlace tells a library's field from all others. Export data has a copy of it for each type that is defined from
// its struct.
type fieldPlace struct {
	file, name string
	line       int
	// object is set if the line is not known, as happens in very long files.
	object *types.Var
}

func newNames(checker *checker) *names {
	ofPackages := map[string]string{}
	for _, each := range checker.listed.Packages {
		ofPackages[each.path()] = packageSymbol(each.Module, each.path())
	}
	return &names{checker, ofPackages, map[types.Object]string{}, map[*types.Package]map[fieldPlace]*types.TypeName{}}
}

// symbolOf is empty for what is built in, and for what no other file can name.
func (n *names) symbolOf(object types.Object) string {
	if name, ok := object.(*types.PkgName); ok {
		return n.symbolOfPackage(name.Imported().Path())
	}
	if object.Pkg() == nil || object.Pkg() == types.Unsafe {
		return ""
	}
	if symbols, isLocal := n.declared[object.Pkg()]; isLocal {
		return symbols[object.Pos()]
	}
	symbol, isKnown := n.ofLibraries[object]
	if !isKnown {
		if descriptors := n.descriptorsOf(object); descriptors != "" {
			symbol = n.symbolOfPackage(object.Pkg().Path()) + descriptors
		}
		n.ofLibraries[object] = symbol
	}
	return symbol
}

func (n *names) symbolOfPackage(path string) string {
	if symbol, isListed := n.ofPackages[path]; isListed {
		return symbol
	}
	return packageSymbol(nil, path)
}

func (n *names) descriptorsOf(object types.Object) string {
	name := escaped(object.Name())
	switch object := object.(type) {
	case *types.TypeName:
		return name + "#"
	case *types.Func:
		receiver := object.Origin().Type().(*types.Signature).Recv()
		if receiver == nil {
			return name + "()."
		}
		owner := unaliased(receiver.Type())
		if pointer, ok := owner.(*types.Pointer); ok {
			owner = unaliased(pointer.Elem())
		}
		if named, ok := owner.(*types.Named); ok {
			return escaped(named.Obj().Name()) + "#" + name + "()."
		}
		return ""
	case *types.Var:
		if !object.IsField() {
			break
		}
		if owner := n.ownersIn(object.Pkg())[n.placeOf(object)]; owner != nil {
			return escaped(owner.Name()) + "#" + name + "."
		}
		return ""
	}
	return name + "."
}

// ownersIn gives the type that declares each field of a library.
func (n *names) ownersIn(library *types.Package) map[fieldPlace]*types.TypeName {
	if known := n.owners[library]; known != nil {
		return known
	}
	// So far it may have only what other packages mention, which differs from run to run.
	if listed := n.listed.Packages[library.Path()]; listed != nil && listed.Export != "" {
		_, _ = n.load(listed)
	}
	owners := map[fieldPlace]*types.TypeName{}
	lines := map[fieldPlace]int{}
	for _, named := range namedTypesIn(library) {
		fields, _ := named.Underlying().(*types.Struct)
		start := n.positions.Position(named.Obj().Pos())
		for at := 0; fields != nil && at < fields.NumFields(); at++ {
			// After `type B A` both have the field, and it is written in the one that starts last before it.
			place, line := n.placeOf(fields.Field(at)), 0
			if start.Filename == place.file && start.Line <= place.line {
				line = start.Line
			}
			if owners[place] == nil || line > lines[place] {
				owners[place], lines[place] = named.Obj(), line
			}
		}
	}
	n.owners[library] = owners
	return owners
}

func (n *names) placeOf(field *types.Var) fieldPlace {
	field = field.Origin()
	position := n.positions.Position(field.Pos())
	if position.Line <= 1 {
		return fieldPlace{object: field}
	}
	return fieldPlace{file: position.Filename, name: field.Name(), line: position.Line}
}

func namedTypesIn(library *types.Package) []*types.Named {
	var all []*types.Named
	for _, name := range library.Scope().Names() {
		if named := definedBy(library.Scope().Lookup(name)); named != nil {
			all = append(all, named)
		}
	}
	return all
}

// definedBy gives nil unless the object is the name of a new type.
func definedBy(object types.Object) *types.Named {
	if named, ok := object.Type().(*types.Named); ok && named.Obj() == object {
		return named
	}
	return nil
}

// packageSymbol is also how the symbols of a package's members start. It has no version, as the graph keeps none.
func packageSymbol(home *module, path string) string {
	library := "github.com/golang/go/src"
	if home != nil && home.Path != "std" {
		library = home.Path
		// A replacement without a version is a folder.
		if other := home.Replace; other != nil && other.Version != "" {
			library = other.Path
		}
	}
	return "scip-go gomod " + strings.ReplaceAll(library, " ", "  ") + " . " + escaped(path) + "/"
}

func escaped(name string) string {
	for _, c := range name {
		if !('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("_+-$", c)) {
			return "`" + strings.ReplaceAll(name, "`", "``") + "`"
		}
	}
	return name
}

// unaliased is types.Unalias, which Go 1.21 lacks.
func unaliased(t types.Type) types.Type {
	for {
		alias, ok := t.(interface{ Rhs() types.Type })
		if !ok {
			return t
		}
		t = alias.Rhs()
	}
}
