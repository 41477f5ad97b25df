package llvmir

import (
	"slices"

	"kernmap/engine/kernel"
)

// spreadLDS tells each function of the LDS that its callees name, as llc's LDS lowering does.
func (m *module) spreadLDS() {
	for _, f := range callersOf(m.Functions, func(body *kernel.Body) bool { return body.DynamicLDS != 0 }) {
		f.Body.CalleeDynamicLDS = true
	}
	if !m.isInstrumented {
		return
	}
	users := callersOf(m.Functions, func(body *kernel.Body) bool { return body.LDS != 0 })
	for _, f := range m.Functions {
		if f.Body != nil && f.Body.LDS != 0 {
			users = append(users, f)
		}
	}
	if slices.ContainsFunc(users, func(f *kernel.Function) bool { return f.IsKernel() && f.HasAttr("sanitize_address") }) {
		for _, f := range users {
			f.Body.SanitizedLDS = true
		}
	}
}

// callersOf lists the functions that can reach a callable one whose body passes the test.
// A call through a pointer can reach any function whose address is taken.
func callersOf(functions []*kernel.Function, test func(*kernel.Body) bool) (found []*kernel.Function) {
	var pending, callIndirectly []*kernel.Function
	for _, f := range functions {
		if f.Body != nil && !f.IsKernel() && test(f.Body) {
			pending = append(pending, f)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	callers, seen := map[*kernel.Function][]*kernel.Function{}, map[*kernel.Function]bool{}
	for _, f := range functions {
		if f.Body == nil {
			continue
		}
		for _, call := range f.Body.Calls {
			callers[call.Callee] = append(callers[call.Callee], f)
		}
		if f.Body.IndirectCall != 0 {
			callIndirectly = append(callIndirectly, f)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		reaching := callers[pending[0]]
		if pending[0].AddressTaken {
			reaching, callIndirectly = append(callIndirectly, reaching...), nil
		}
		for _, caller := range reaching {
			if !seen[caller] {
				seen[caller], pending, found = true, append(pending, caller), append(found, caller)
			}
		}
	}
	return found
}
