package main

import (
	"go/types"
	"slices"
)

type information struct {
	Symbol string `json:"symbol"`
	Kind   int    `json:"kind"`
	// Implements has the symbols of the interfaces that a type satisfies, or of their methods.
	Implements []string `json:"implements"`
}

// implementations finds which of a module's types satisfy which interfaces, its own and its libraries' exported ones.
type implementations struct {
	names      *names
	interfaces []methodSet
	// having has the concrete types by the keys of their methods, so that no type is compared with every interface.
	having map[string][]methodSet
	found  map[string][]string
}

type methodSet struct {
	named *types.Named
	// methods goes by methodKey.
	methods map[string]types.Object
}

func newImplementations(names *names, libraries []*types.Package) *implementations {
	i := &implementations{names: names, having: map[string][]methodSet{}, found: map[string][]string{}}
	for _, library := range libraries {
		for _, named := range namedTypesIn(library) {
			if named.Obj().Exported() && types.IsInterface(named) {
				i.interfaces = append(i.interfaces, methodSetOf(named, named))
			}
		}
	}
	return i
}

func (i *implementations) add(declarations []*declaration) {
	for _, each := range declarations {
		switch named := definedBy(each.object); {
		case named == nil:
		case types.IsInterface(named):
			i.interfaces = append(i.interfaces, methodSetOf(named, named))
		default:
			concrete := methodSetOf(named, types.NewPointer(named))
			for key := range concrete.methods {
				i.having[key] = append(i.having[key], concrete)
			}
		}
	}
}

func (i *implementations) match() {
	for _, contract := range i.interfaces {
		for _, concrete := range i.candidatesFor(contract) {
			if !satisfies(concrete, contract) {
				continue
			}
			i.relate(concrete.named.Obj(), contract.named.Obj())
			for key, method := range contract.methods {
				i.relate(concrete.methods[key], method)
			}
		}
	}
}

// candidatesFor gives the types that have the rarest method of an interface.
func (i *implementations) candidatesFor(contract methodSet) []methodSet {
	var fewest []methodSet
	isFirst := true
	for key := range contract.methods {
		if isFirst || len(i.having[key]) < len(fewest) {
			fewest, isFirst = i.having[key], false
		}
	}
	return fewest
}

func (i *implementations) relate(from, to types.Object) {
	// A struct that embeds an interface has that very method.
	if own, other := i.names.symbolOf(from), i.names.symbolOf(to); own != "" && other != "" && own != other {
		i.found[own] = append(i.found[own], other)
	}
}

func (i *implementations) describe(declarations []*declaration) []information {
	all := []information{}
	for _, each := range declarations {
		implemented := append([]string{}, i.found[each.symbol]...)
		slices.Sort(implemented)
		all = append(all, information{each.symbol, kindOf(each.object), slices.Compact(implemented)})
	}
	return all
}

func methodSetOf(named *types.Named, receiver types.Type) methodSet {
	set := methodSet{named, map[string]types.Object{}}
	all := types.NewMethodSet(receiver)
	for at := 0; at < all.Len(); at++ {
		set.methods[methodKey(all.At(at).Obj())] = all.At(at).Obj()
	}
	return set
}

func satisfies(concrete, contract methodSet) bool {
	for key := range contract.methods {
		if concrete.methods[key] == nil {
			return false
		}
	}
	// A constraint may also list the types that it allows.
	allowed := contract.named.Underlying().(*types.Interface)
	return allowed.IsMethodSet() || types.Implements(concrete.named, allowed) ||
		types.Implements(types.NewPointer(concrete.named), allowed)
}
