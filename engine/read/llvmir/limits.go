package llvmir

import "kernmap/engine/diag"

// These bound, for a whole text, what takes far more memory than its spelling.
const (
	maxFunctions  = 1 << 16
	maxParameters = 1 << 19
	// maxMerged counts the attributes that are copied for functions which join several groups.
	maxMerged         = 1 << 20
	maxSkippedKernels = 8
)

// spent is how much of each limit has been used.
type spent struct{ functions, parameters, merged int }

// pastLimit refuses a text that has passed a limit, or gives nil.
func (s spent) pastLimit() *diag.Diagnostic {
	var fault *diag.Diagnostic
	switch {
	case s.functions > maxFunctions:
		fault = diag.Errorf(diag.TooLarge, "the text has more than the limit of %d functions", maxFunctions)
	case s.parameters > maxParameters:
		fault = diag.Errorf(diag.TooLarge, "the text has more than the limit of %d parameters in all", maxParameters)
	case s.merged > maxMerged:
		fault = diag.Errorf(diag.TooLarge, "joining the attribute groups takes more than the limit of %d attributes", maxMerged)
	default:
		return nil
	}
	return fault.Try("Cut it down to the kernel, with llvm-extract.")
}
