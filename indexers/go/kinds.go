package main

import "go/types"

// These are SCIP's numbers.
const (
	kindConstant        = 8
	kindField           = 15
	kindFunction        = 17
	kindInterface       = 21
	kindMethod          = 26
	kindStruct          = 49
	kindType            = 54
	kindAlias           = 55
	kindVariable        = 61
	kindInterfaceMethod = 67
)

func kindOf(object types.Object) int {
	switch object := object.(type) {
	case *types.Const:
		return kindConstant
	case *types.Var:
		if object.IsField() {
			return kindField
		}
		return kindVariable
	case *types.Func:
		signature, _ := object.Type().(*types.Signature)
		switch {
		case signature == nil || signature.Recv() == nil:
			return kindFunction
		case types.IsInterface(signature.Recv().Type()):
			return kindInterfaceMethod
		}
		return kindMethod
	}
	if definedBy(object) == nil {
		return kindAlias
	}
	switch object.Type().Underlying().(type) {
	case *types.Struct:
		return kindStruct
	case *types.Interface:
		return kindInterface
	}
	return kindType
}
