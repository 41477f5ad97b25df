package engine

import "errors"

// sourceKind tells HIP from OpenCL, and gives "" for text that is neither.
func sourceKind(text string) Kind { return "" }

func (d *Document) readSource(clean string) error { return errors.New("source code is not read yet") }
