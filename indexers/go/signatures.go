package main

import (
	"fmt"
	"go/types"
	"strings"
)

// methodKey is equal for methods of the same name and type. types.Identical would not do: it gives nothing to look up
// by, and takes a type for another one where its package has been checked again with its tests.
func methodKey(method types.Object) string {
	key := &typeKey{}
	key.WriteString(method.Id())
	key.add(method.Type())
	return key.String()
}

// Aliases can make a type whose text doubles at each step, or that holds itself.
const maxKeyLength = 4096

type typeKey struct{ strings.Builder }

func (k *typeKey) add(t types.Type) {
	if k.Len() > maxKeyLength {
		return
	}
	k.WriteByte('(')
	switch t := unaliased(t).(type) {
	case *types.Basic:
		fmt.Fprint(k, t.Kind())
	case *types.Named:
		if home := t.Obj().Pkg(); home != nil {
			k.WriteString(home.Path())
		}
		k.WriteString("." + t.Obj().Name())
		for at := 0; at < t.TypeArgs().Len(); at++ {
			k.add(t.TypeArgs().At(at))
		}
	case *types.Pointer:
		k.WriteString("*")
		k.add(t.Elem())
	case *types.Slice:
		k.WriteString("[]")
		k.add(t.Elem())
	case *types.Array:
		fmt.Fprintf(k, "[%d]", t.Len())
		k.add(t.Elem())
	case *types.Chan:
		fmt.Fprint(k, "chan", t.Dir())
		k.add(t.Elem())
	case *types.Map:
		k.WriteString("map")
		k.add(t.Key())
		k.add(t.Elem())
	case *types.Signature:
		fmt.Fprint(k, "func", t.Variadic())
		k.add(t.Params())
		k.add(t.Results())
	case *types.Tuple:
		for at := 0; at < t.Len(); at++ {
			k.add(t.At(at).Type())
		}
	case *types.Struct:
		k.WriteString("struct")
		for at := 0; at < t.NumFields(); at++ {
			fmt.Fprintf(k, " %s %t %q", t.Field(at).Id(), t.Field(at).Embedded(), t.Tag(at))
			k.add(t.Field(at).Type())
		}
	case *types.Interface:
		k.WriteString("interface")
		for at := 0; at < t.NumMethods(); at++ {
			k.WriteString(" " + t.Method(at).Id())
			k.add(t.Method(at).Type())
		}
	default:
		// A type parameter equals only itself.
		fmt.Fprintf(k, "%p", t)
	}
	k.WriteByte(')')
}
