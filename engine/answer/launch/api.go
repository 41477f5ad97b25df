package launch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// API is the call that starts a launch. Each writes other values for the same sizes.
type API string

// The APIs, spelled as the grid-unit option takes them.
const (
	// OpenCL is clEnqueueNDRangeKernel. It passes the sizes on as they are, like a hand-written dispatch packet.
	OpenCL API = "opencl"
	// HIPExt is hipExtModuleLaunchKernel. It counts work-items in three dimensions, and clamps the group to the grid.
	HIPExt API = "hip-ext"
	// HIPBlocks is <<<...>>> and hipModuleLaunchKernel. It counts blocks in three dimensions.
	HIPBlocks API = API(Blocks)
)

func (a API) unit() Unit {
	if a == HIPBlocks {
		return Blocks
	}
	return Items
}

// chooseAPI takes the API that was asked for, else the input's. Where neither says, it assumes OpenCL.
func chooseAPI(request Request) (api API, assumed bool, err error) {
	switch asked := API(strings.ToLower(request.Unit)); asked {
	case OpenCL, HIPExt, HIPBlocks:
		return asked, false, nil
	case "", API(Items):
		if request.InputAPI == "" {
			return OpenCL, true, nil
		}
		return request.InputAPI, false, nil
	}
	return "", false, diag.Errorf(diag.BadOption, "`grid-unit` cannot be %q", request.Unit).Try("Give items, opencl, hip-ext or blocks.")
}

// APIOf is the API for work-items that a kernel's own signature points to, or "". Only OpenCL C records
// the names of types, and it mangles no kernel's name. The metadata's .language is no guide: the device
// libraries make it say OpenCL C for HIP too.
func APIOf(l *layout.Layout) API {
	if strings.HasPrefix(l.Name, "_Z") {
		return HIPExt
	}
	if slices.ContainsFunc(l.OfKind(layout.Explicit), func(f *layout.Field) bool { return f.TypeName != "" }) {
		return OpenCL
	}
	return ""
}

// apiNotes says where the choice of API shows in this kernel's values.
func (s shape) apiNotes(l *layout.Layout) []*diag.Diagnostic {
	var notes []*diag.Diagnostic
	for i, a := range s.axes() {
		if a.GroupSize != s.group.at(i) {
			notes = append(notes, diag.Notef(diag.LaunchClamped, "`hipExtModuleLaunchKernel` shrinks the group in %s from %d to the grid's %d.",
				a.Name, s.group.at(i), a.GroupSize))
		}
	}
	if !s.apiAssumed {
		return notes
	}
	other := s
	other.api = HIPExt
	mine, theirs := s.hiddenValues(), other.hiddenValues()
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(mine)) {
		if mine[name] != theirs[name] && hasHidden(l, name) {
			differences = append(differences, fmt.Sprint(name, " ", theirs[name]))
		}
	}
	effect := "write " + strings.Join(differences, ", ")
	if len(differences) == 0 {
		if slices.Equal(s.axes(), other.axes()) {
			return notes
		}
		effect = "shrink the group to the grid"
	}
	return append(notes, diag.Notef(diag.LaunchAPIAssumed, "An OpenCL launch is assumed: `hipExtModuleLaunchKernel` would %s.", effect).
		Try("Choose with grid-unit: opencl, hip-ext or blocks."))
}

func hasHidden(l *layout.Layout, name string) bool {
	field := l.Field(name)
	return field != nil && field.Kind == layout.Hidden
}
