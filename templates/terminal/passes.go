package terminal

import "kernmap/engine"

// passSections show what each compiler pass does to a kernel.
func passSections() []Section { return nil }

// function draws a callable function, title line included. named lists the sections asked for, and is nil by default.
func (p *Printer) function(f *engine.Function, named []string) {}
