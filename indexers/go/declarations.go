package main

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/types"
)

// A declaration is one that other files can refer to.
type declaration struct {
	object types.Object
	symbol string
}

type declarer struct {
	info  *types.Info
	isOwn bool
	found []*declaration
}

func declarationsIn(file *ast.File, info *types.Info, p *goPackage) []*declaration {
	d := &declarer{info: info, isOwn: p.IsOwn}
	top := packageSymbol(p.Module, p.path())
	for _, each := range file.Decls {
		switch each := each.(type) {
		case *ast.FuncDecl:
			owner := top
			if each.Recv != nil && len(each.Recv.List) > 0 {
				if name := typeNameIn(each.Recv.List[0].Type); name != nil {
					owner += escaped(name.Name) + "#"
				}
			}
			d.add(each.Name, owner, "().")
		case *ast.GenDecl:
			for _, spec := range each.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					d.add(spec.Name, top, "#")
					d.addMembers(spec.Type, top+escaped(spec.Name.Name)+"#")
				case *ast.ValueSpec:
					d.addValues(spec, top)
				}
			}
		}
	}
	return d.found
}

func (d *declarer) add(name *ast.Ident, owner, suffix string) types.Object {
	object := d.info.Defs[name]
	if object != nil && name.Name != "_" {
		d.found = append(d.found, &declaration{object, owner + escaped(name.Name) + suffix})
	}
	return object
}

func (d *declarer) addValues(spec *ast.ValueSpec, top string) {
	for _, name := range spec.Names {
		d.add(name, top, ".")
	}
	// The fields of a variable's own struct are known in other files, although the graph has no node for them.
	owner := top + escaped(spec.Names[0].Name) + ":"
	if written, ok := spec.Type.(*ast.StructType); ok {
		d.addMembers(written, owner)
	}
	for _, value := range spec.Values {
		ast.Inspect(value, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.StructType:
				d.addMembers(node, owner)
				return false
			case *ast.FuncLit:
				return false
			}
			return true
		})
	}
}

func (d *declarer) addMembers(written ast.Expr, owner string) {
	switch written := written.(type) {
	case *ast.StructType:
		for _, field := range written.Fields.List {
			if embedded := typeNameIn(field.Type); len(field.Names) == 0 && embedded != nil {
				d.add(embedded, owner, ".")
			}
			for at, name := range field.Names {
				if object := d.add(name, owner, "."); object != nil && at == 0 {
					d.addAnonymous(field.Type, object.Type(), owner)
				}
			}
		}
	case *ast.InterfaceType:
		// scip-go spells an interface's method as a field in its own module, and as a method in any other.
		suffix := "()."
		if d.isOwn {
			suffix = "."
		}
		for _, method := range written.Methods.List {
			if len(method.Names) == 0 {
				d.addMembers(method.Type, owner)
			}
			for _, name := range method.Names {
				d.add(name, owner, suffix)
			}
		}
	}
}

// addAnonymous adds the members of the structs and interfaces that are written out in a field's type.
func (d *declarer) addAnonymous(written ast.Expr, meant types.Type, owner string) {
	container, hasElements := meant.(interface{ Elem() types.Type })
	switch written := written.(type) {
	case *ast.StructType, *ast.InterfaceType:
		sum := sha256.Sum256([]byte(types.TypeString(meant, (*types.Package).Path)))
		d.addMembers(written, fmt.Sprintf("%s$anon_%x#", owner, sum[:8]))
	case *ast.MapType:
		if meant, ok := meant.(*types.Map); ok {
			d.addAnonymous(written.Key, meant.Key(), owner)
			d.addAnonymous(written.Value, meant.Elem(), owner)
		}
	case *ast.ArrayType:
		if hasElements {
			d.addAnonymous(written.Elt, container.Elem(), owner)
		}
	case *ast.StarExpr:
		if hasElements {
			d.addAnonymous(written.X, container.Elem(), owner)
		}
	}
}

// typeNameIn gives the name in the type of a receiver or of an embedded field.
func typeNameIn(written ast.Expr) *ast.Ident {
	switch written := written.(type) {
	case *ast.Ident:
		return written
	case *ast.SelectorExpr:
		return written.Sel
	case *ast.StarExpr:
		return typeNameIn(written.X)
	case *ast.ParenExpr:
		return typeNameIn(written.X)
	case *ast.IndexExpr:
		return typeNameIn(written.X)
	case *ast.IndexListExpr:
		return typeNameIn(written.X)
	}
	return nil
}
