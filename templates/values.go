package templates

import "kernmap/templates/grid"

// cellValue gives what the dump, or else the launch, puts in a cell: as a number, and as bytes.
func (in *Input) cellValue(cell *grid.Cell) (text, hex string, ok bool) {
	if in.Dump != nil {
		value, ok := in.Dump.At(cell.Offset)
		return value.Text, value.Hex, ok && !cell.Continued
	}
	if in.Kernel == nil || !cell.First {
		return "", "", false
	}
	value, ok := in.Kernel.Launch.Cell(cell.Field.ID)
	return value.Text, value.Hex, ok
}

// sgprValue is cellValue for a preloaded register. It gives "" where nothing is known.
func (in *Input) sgprValue(number int) string {
	switch {
	case in.Dump != nil:
		return in.Dump.SGPR(number)
	case in.Kernel != nil:
		return in.Kernel.Launch.SGPR(number)
	}
	return ""
}
