package llvmir

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
)

// variable is what a global that is not a function turns out to be.
type variable struct {
	inLDS, isDynamicLDS, isInternal bool
	// aliasee is what an alias stands for.
	aliasee *entity
}

// noteAddressesTaken remembers a global's definition if it names another, and steps over its line.
func (r *reader) noteAddressesTaken(at int) int {
	end := r.lineEnd(at)
	if strings.IndexByte(r.src[at:end], '@') >= 0 {
		r.module.initializers = append(r.module.initializers, at)
	}
	return end
}

func (r *reader) markAddressesTaken() {
	for _, at := range r.module.initializers {
		end := r.lineEnd(at)
		// The lists that only keep symbols alive lead to no call.
		if strings.Contains(r.src[at:end], `"llvm.metadata"`) {
			continue
		}
		for r.seek(at); r.tok.start < end; r.next() {
			if r.tok.kind == global {
				if f := r.symbol(r.tok.text).function; f != nil {
					f.AddressTaken = true
				}
			}
		}
	}
}

// variable parses a global's definition on first use.
func (r *reader) variable(e *entity) *variable {
	if e.variable != nil {
		return e.variable
	}
	v := &variable{}
	e.variable = v
	if e.definition == 0 {
		return v
	}
	end := r.lineEnd(e.definition)
	// A definition that cannot be read is of some other kind, which bears on nothing.
	_ = diag.Catch(func() {
		space := irtype.Generic
		for r.seek(e.definition); r.tok.start < end; {
			switch {
			case r.tok.text == "addrspace":
				space = r.addressSpace()
				v.inLDS = space == irtype.Local || space == irtype.Region
			case r.accept("internal") || r.accept("private"):
				v.isInternal = true
			case r.accept("global") || r.accept("constant"):
				if space == irtype.Local {
					size, err := r.sizer.Measure(r.parseType())
					v.isDynamicLDS = err == nil && size.Bytes == 0
				}
				return
			case r.accept("alias"):
				for ; r.tok.start < end && v.aliasee == nil; r.next() {
					if r.tok.kind == global {
						v.aliasee = r.symbol(r.tok.text)
					}
				}
				return
			default:
				r.next()
			}
		}
	})
	return v
}
