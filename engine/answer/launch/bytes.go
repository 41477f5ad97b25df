package launch

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/answer/value"
	"kernmap/engine/layout"
)

// Cell is the value of a field, or of one member of it.
type Cell struct {
	// Field is the field's ID.
	Field  string      `json:"field"`
	Kind   layout.Kind `json:"kind"`
	Label  string      `json:"label"`
	Offset int         `json:"offset"`
	Text   string      `json:"text"`
	// Hex is the bytes in memory order: "e8 03 00 00".
	Hex string `json:"bytes"`
}

// Register is what a preloaded SGPR holds. "??" stands for a byte that the launch does not determine.
type Register struct {
	Number int    `json:"sgpr"`
	Hex    string `json:"value"`
}

// Cell gives a field's value. For a struct, Text lists the members that have one.
// A nil Launch has none.
func (launch *Launch) Cell(fieldID string) (Cell, bool) {
	if launch == nil {
		return Cell{}, false
	}
	cell, ok := launch.byField[fieldID]
	return cell, ok
}

// SGPR spells a register's value, such as "0x????0100", or gives "" where none of it is known.
func (launch *Launch) SGPR(number int) string {
	if launch == nil {
		return ""
	}
	for _, register := range launch.Registers {
		if register.Number == number {
			return register.Hex
		}
	}
	return ""
}

func (launch *Launch) place(l *layout.Layout, entries []entry) {
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Spot().Offset - b.Spot().Offset })
	launch.byField = make(map[string]Cell, len(entries))
	preloaded := map[int]byte{}
	for _, e := range entries {
		spot := e.Spot()
		cell := Cell{Field: spot.Field, Kind: e.Field.Kind, Label: spot.Label, Offset: spot.Offset, Text: value.Format(e.Content(), e.data), Hex: value.Hex(e.data)}
		launch.Cells = append(launch.Cells, cell)
		if e.Member != nil {
			before := launch.byField[cell.Field].Text
			cell = Cell{Field: cell.Field, Kind: cell.Kind, Label: e.Field.Label, Offset: e.Field.Offset,
				Text: strings.TrimSpace(before + " " + e.Member.Name + "=" + cell.Text)}
		}
		launch.byField[cell.Field] = cell
		if e.Field.Kind == layout.Hidden && len(e.data) <= 8 {
			var wide [8]byte
			copy(wide[:], e.data)
			e.Field.Value = new(binary.LittleEndian.Uint64(wide[:]))
		}
		for i := 0; i < len(e.data) && spot.Offset+i < l.Preload.End(); i++ {
			preloaded[spot.Offset+i] = e.data[i]
		}
	}
	for dword := range l.Preload.Length {
		digits := ""
		for i := range 4 {
			if b, known := preloaded[l.Preload.Start()+4*dword+i]; known {
				digits = fmt.Sprintf("%02x", b) + digits
			} else {
				digits = "??" + digits
			}
		}
		if strings.Trim(digits, "?") != "" {
			launch.Registers = append(launch.Registers, Register{l.Preload.FirstSGPR + dword, "0x" + digits})
		}
	}
}
