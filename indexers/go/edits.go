package main

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// work says which files have their names resolved.
type work struct {
	files map[string]bool
	// isContained says that all declarations, and so all implementations, are as they were.
	isContained bool
}

func (w work) touches(p *goPackage) bool {
	return slices.ContainsFunc(p.files(), func(path string) bool { return w.files[path] && p.isHomeOf(path) })
}

func everything(sources map[string]string) work {
	files := map[string]bool{}
	for path := range sources {
		files[path] = true
	}
	return work{files: files}
}

// affected gives the edited files. If their declarations have changed, it adds their packages and all that import those.
func affected(listed, earlier *listing, sources, before map[string]string) work {
	files, reshaped, folders := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for path, old := range before {
		files[path] = true
		if text, _ := os.ReadFile(path); frameOf(text) != frameOf([]byte(old)) {
			reshaped[path] = true
			// The file may have left its package, or renamed it.
			folders[filepath.Dir(path)] = listed != earlier
		}
	}
	var changed []*goPackage
	importers := map[string][]*goPackage{}
	for id, each := range listed.Packages {
		isFetched := earlier.Packages[id] != nil && earlier.Packages[id].isMissing() && !each.isMissing()
		if isFetched || folders[each.Dir] || slices.ContainsFunc(each.files(), func(path string) bool { return reshaped[path] }) {
			changed = append(changed, each)
		}
		for _, other := range each.Imports {
			importers[other] = append(importers[other], each)
		}
	}
	if len(changed)+len(reshaped) == 0 {
		return work{files: files, isContained: true}
	}
	// A new import can move the place at which a cycle is cut.
	if listed.HasCycle {
		return everything(sources)
	}
	isReached := map[*goPackage]bool{}
	for at := 0; at < len(changed); at++ {
		each := changed[at]
		if isReached[each] {
			continue
		}
		isReached[each] = true
		changed = append(changed, importers[each.ImportPath]...)
		for _, path := range each.files() {
			if _, isSource := sources[path]; isSource && each.isHomeOf(path) {
				files[path] = true
			}
		}
	}
	return work{files: files}
}

// frameOf gives a source without the bodies of its functions. Only Go's own parser can say where a body with an error ends.
func frameOf(text []byte) string {
	positions := token.NewFileSet()
	file := parse(positions, "", text)
	var frame strings.Builder
	end := 0
	for _, each := range file.Decls {
		if function, ok := each.(*ast.FuncDecl); ok && function.Body != nil {
			start := positions.File(file.Package).Offset(function.Body.Lbrace)
			closing := int(function.Body.Rbrace-function.Body.Lbrace) + start
			if end <= start && start < closing && closing < len(text) && text[closing] == '}' {
				frame.Write(text[end : start+1])
				end = closing
			}
		}
	}
	frame.Write(text[end:])
	return frame.String()
}
