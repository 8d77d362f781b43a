// As much of a runtime as Go's linker asks for.
package runtime

type moduledata struct {
	words [100]uintptr
	_     []byte // so that it cannot be compared, which would take code
}

var firstmoduledata moduledata

var buildVersion, modinfo string

func mapinitnoop() {}

func unreachableMethod() {}
