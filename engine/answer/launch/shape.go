package launch

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"kernmap/engine/answer/value"
	"kernmap/engine/diag"
)

const axisNames = "xyz"

// Axis is how one dimension of the grid is cut into workgroups.
type Axis struct {
	Name      string `json:"name"`
	Items     uint64 `json:"items"`
	GroupSize uint64 `json:"group_size"`
	// WholeGroups is block_count. Groups also counts the partial last one, which has Remainder work-items.
	WholeGroups uint64 `json:"whole_groups"`
	Remainder   uint64 `json:"remainder"`
	Groups      uint64 `json:"groups"`
}

// String says how the work-items fall into groups.
func (a Axis) String() string {
	items, whole := diag.Count(int(a.Items), "work-item"), int(a.WholeGroups)
	switch {
	case a.Remainder == 0:
		return fmt.Sprintf("%s in %s of %d.", items, diag.Count(whole, "group"), a.GroupSize)
	case whole == 0:
		return fmt.Sprintf("%s in one partial group, which has room for %d.", items, a.GroupSize)
	}
	return fmt.Sprintf("%s in %d groups: %d whole of %d, and a partial last one of %d.", items, a.Groups, whole, a.GroupSize, a.Remainder)
}

// sizes has one number for each dimension that was given.
type sizes []uint64

// at is 1 in a dimension that is not used.
func (s sizes) at(axis int) uint64 {
	if axis < len(s) {
		return s[axis]
	}
	return 1
}

func (s sizes) String() string {
	parts := make([]string, len(s))
	for i, n := range s {
		parts[i] = strconv.FormatUint(n, 10)
	}
	return strings.Join(parts, ",")
}

// shape is a launch's geometry. Either size is nil where it was not given.
type shape struct {
	api API
	// apiAssumed says that neither the user nor the input chose the API.
	apiAssumed  bool
	grid, group sizes
	// dimensions is how many the user wrote.
	dimensions int
	// groupRequired says that the group size is the kernel's own, since the user gave none.
	groupRequired bool
}

func parseShape(request Request, limits Limits) (s shape, err error) {
	s.api, s.apiAssumed, err = chooseAPI(request)
	if err != nil {
		return s, err
	}
	s.grid, err = parseSizes("grid", request.Grid)
	if err != nil {
		return s, err
	}
	s.group, err = parseSizes("group", request.Group)
	if err != nil {
		return s, err
	}
	s.dimensions = max(len(s.grid), len(s.group))
	if s.grid != nil && s.group == nil && limits.required() != nil {
		s.group, s.groupRequired = limits.required(), true
		for axis, n := range s.group {
			if n > 1 {
				s.dimensions = max(s.dimensions, axis+1)
			}
		}
	}
	return s, s.check(limits)
}

// parseSizes reads "1000,6", and also "1000x6", "1000 6" and "dim3(1000, 6)".
func parseSizes(what, text string) (sizes, error) {
	if text == "" {
		return nil, nil
	}
	list := strings.Trim(strings.TrimPrefix(strings.ToLower(text), "dim3"), " ()[]{}")
	separators := ",×* \t\u00a0"
	if !strings.HasPrefix(list, "0x") && !strings.Contains(list, ",") && !strings.Contains(list, " 0x") {
		separators += "x"
	}
	parts := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(separators, r) })
	if len(parts) == 0 || len(parts) > len(axisNames) {
		return nil, diag.Errorf(diag.BadLaunch, "the %s size has %s", what, diag.Count(len(parts), "dimension")).
			Try("Give one to three numbers, such as 1000,6.")
	}
	result := make(sizes, len(parts))
	for axis, part := range parts {
		name := fmt.Sprintf("the %s size in %c", what, axisNames[axis])
		n, err := parseCount(name, part)
		if axis > 0 && isThousands(part) {
			return nil, diag.Errorf(diag.BadLaunch, "the %s size %.40q may be one number or two", what, text).Try("Write a number without separators, as 1024.")
		}
		if err != nil {
			return nil, err
		}
		if n == 0 {
			return nil, impossible("%s is 0, so nothing would run", name).Try("Give 1 for a dimension that is not used.")
		}
		result[axis] = n
	}
	return result, nil
}

func parseCount(name, text string) (uint64, error) {
	n, ok := value.Integer(text)
	if !ok || n.Sign() < 0 {
		return 0, diag.Errorf(diag.BadLaunch, "%s cannot be %.40q", name, text).Try("Give a whole number that is not negative.")
	}
	if n.BitLen() > 32 {
		return 0, impossible("%s is %v, and a dispatch packet has 32 bits for it", name, n).Try("Give at most %d.", math.MaxUint32)
	}
	return n.Uint64(), nil
}

func impossible(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.ImpossibleLaunch, "this launch is impossible: "+format, args...)
}

func (s shape) complete() bool { return s.grid != nil && s.group != nil }

func (s shape) axis(i int) Axis {
	a := Axis{Name: axisNames[i : i+1], Items: s.grid.at(i), GroupSize: s.group.at(i)}
	if s.api == HIPBlocks {
		a.Items *= a.GroupSize
	} else if s.api == HIPExt && s.grid != nil {
		a.GroupSize = min(a.GroupSize, a.Items) // ihipModuleLaunchKernel
	}
	a.WholeGroups, a.Remainder = a.Items/a.GroupSize, a.Items%a.GroupSize
	a.Groups = a.WholeGroups + min(a.Remainder, 1)
	return a
}

func (s shape) axes() []Axis {
	if !s.complete() {
		return nil
	}
	axes := make([]Axis, s.dimensions)
	for i := range axes {
		axes[i] = s.axis(i)
	}
	return axes
}

const globalOffset = "global_offset_"

// hiddenValues gives, by field name, all that the sizes determine.
func (s shape) hiddenValues() map[string]uint64 {
	values := map[string]uint64{}
	if s.grid == nil && s.group == nil {
		return values
	}
	for i := range len(axisNames) {
		a := s.axis(i)
		values[globalOffset+a.Name] = 0
		if s.group != nil {
			values["group_size_"+a.Name] = a.GroupSize
		}
		if s.complete() || s.api == HIPBlocks && s.grid != nil {
			values["block_count_"+a.Name] = a.WholeGroups
		}
		if s.complete() || s.api == HIPBlocks {
			values["remainder_"+a.Name] = a.Remainder
		}
	}
	if s.api != OpenCL {
		values["grid_dims"] = 3
	} else if s.grid != nil {
		values["grid_dims"] = uint64(s.dimensions)
	}
	return values
}
