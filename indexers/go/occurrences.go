package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// These are SCIP's roles.
const (
	reference  = 0
	definition = 1
)

type occurrence struct {
	Symbol string `json:"symbol"`
	Roles  int    `json:"roles"`
	// Range has the line and byte of the start, then of the end, from 0.
	Range [4]int `json:"range"`
}

// occurrences gives what each name in a file means, or nil if the file is not wanted. A name that is unresolved has none.
func (n *names) occurrences(file *checkedFile, info *types.Info) []occurrence {
	if file.syntax == nil {
		return nil
	}
	lines := n.positions.File(file.syntax.Package)
	found := []occurrence{}
	add := func(symbol string, roles int, start, end token.Pos) {
		if symbol != "" {
			// A //line comment must not move it.
			at := lines.PositionFor(start, false)
			line, column := at.Line-1, at.Column-1
			found = append(found, occurrence{symbol, roles, [4]int{line, column, line, column + int(end-start)}})
		}
	}
	// They go by position, as the variable of a type switch is another object in each case.
	locals := map[token.Pos]string{}
	local := func(place token.Pos) string {
		if locals[place] == "" && lines.Base() <= int(place) && int(place) <= lines.Base()+lines.Size() {
			locals[place] = "local " + strconv.Itoa(len(locals))
		}
		return locals[place]
	}
	addName := func(name *ast.Ident, object types.Object, roles int) {
		if object == nil || name.Name == "_" {
			return
		}
		symbol := n.symbolOf(object)
		if symbol == "" {
			symbol = local(object.Pos())
		}
		add(symbol, roles, name.Pos(), name.End())
	}

	add(n.symbolOfPackage(file.packagePath), definition, file.syntax.Name.Pos(), file.syntax.Name.End())
	ast.Inspect(file.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			if path, err := strconv.Unquote(node.Path.Value); err == nil && path != "" {
				if name := node.Name; name != nil && name.Name != "." && name.Name != "_" {
					add(n.symbolOfPackage(path), reference, name.Pos(), name.End())
				}
				add(n.symbolOfPackage(path), reference, node.Path.Pos()+1, node.Path.End()-1)
			}
			return false
		case *ast.TypeSwitchStmt:
			if assignment, ok := node.Assign.(*ast.AssignStmt); ok {
				if name, ok := assignment.Lhs[0].(*ast.Ident); ok && name.Name != "_" {
					add(local(name.Pos()), definition, name.Pos(), name.End())
				}
			}
		case *ast.Ident:
			// An embedded field is both.
			addName(node, info.Defs[node], definition)
			addName(node, info.Uses[node], reference)
		}
		return true
	})
	return found
}
