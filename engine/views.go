package engine

import "errors"

// Views show what each compiler pass does to a kernel.
type Views struct{}

// Function is the answer for a function that is not a kernel.
type Function struct{}

func (d *Document) addViews(k *Kernel) {}

// Function answers for the callable function Entries[i].
func (d *Document) Function(i int) (*Function, error) {
	return nil, errors.New("callable functions are not shown yet")
}
