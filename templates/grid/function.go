package grid

import (
	"kernmap/engine/layout"
	"kernmap/engine/predict/callable"
	"kernmap/present"
)

// FunctionStrip lays out a callable function's SGPRs from s0 on, and then the VGPR of its work-item ids.
func FunctionStrip(abi *callable.ABI) *Strip {
	s := &Strip{}
	for runs := abi.SGPRs; len(runs) > 0; {
		role := runs[0].Role
		var group []layout.Register
		for ; len(runs) > 0 && runs[0].Role == role; runs = runs[1:] {
			group = append(group, runs[0].Register)
		}
		s.Add(present.RoleGroup(role), group)
		if boxes := s.Groups[len(s.Groups)-1].Boxes; role == callable.InRegValue {
			for i := range boxes {
				boxes[i].Kind = layout.Explicit
			}
		}
	}
	var ids []layout.Register
	for _, register := range abi.Present() {
		if register.File == "v" {
			register.Name = register.Name[len("workitem_"):]
			ids = append(ids, register)
		}
	}
	s.Add(present.VGPRGroup, ids)
	return s
}
