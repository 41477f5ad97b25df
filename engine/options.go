package engine

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/target"
)

// Options are the user's choices. A zero field leaves the choice to the input, and then to Defaults.
type Options struct {
	Kind       Kind
	Kernel     string
	CPU        string
	LLVM       int
	CodeObject int
	OS         string
	// Preload is a pointer because a count of 0 overrides a RUN line.
	Preload *int
	Infer   bool
	// Run is the number of the RUN line that applies, from 1. It is a pointer because 0 chooses none.
	Run *int
	// PreloadRegisters adds the proposed .preload_registers key to the metadata.
	PreloadRegisters bool
	// Define and Template complete source code: macros, and a template kernel's arguments.
	Define, Template string
	// HostABI and Std are those of the compiler that builds C++ source.
	HostABI, Std string
	// Grid, Group, GridUnit, DynamicLDS and Values describe a launch.
	Grid, Group, GridUnit, DynamicLDS, Values string

	// Defaults has no flag: a link stores it, so that it shows the same when the defaults change.
	Defaults Defaults
	// Built has no flag either. It lists the values that came from a compile command, as "cpu=gfx90a host-abi=linux".
	Built string
	// adopted marks the options that are not the user's, but come from the other side of a comparison.
	adopted optionSet
	// home is set by a Project.
	home *home
}

// Defaults apply where neither the user nor the input chooses. A zero field means today's.
type Defaults struct {
	CPU  string
	LLVM int
	OS   string
}

// Resolved fills in today's defaults.
func (d Defaults) Resolved() Defaults {
	d.CPU = cmp.Or(d.CPU, "gfx942")
	d.LLVM = cmp.Or(d.LLVM, target.Newest().Version)
	d.OS = cmp.Or(d.OS, "amdhsa")
	return d
}

// Option is one choice as flags, form fields, queries and links name it.
type Option struct {
	Name string
	// Value stands for the value in help. It is empty for a switch.
	Value, Help string
	field       func(*Options) any
}

// AllOptions lists every option once.
func AllOptions() []Option {
	return []Option{
		{"kind", "KIND", "read the input as " + kindChoices(), func(o *Options) any { return (*string)(&o.Kind) }},
		{"kernel", "NAME", "choose kernels by symbol, demangled name or * pattern", func(o *Options) any { return &o.Kernel }},
		{"cpu", "GPU", "the GPU, such as gfx942", func(o *Options) any { return &o.CPU }},
		{"llvm", "N", "the LLVM release", func(o *Options) any { return &o.LLVM }},
		{"code-object", "N", "the code object version", func(o *Options) any { return &o.CodeObject }},
		{"os", "OS", "amdhsa, amdpal, mesa3d or unknown", func(o *Options) any { return &o.OS }},
		{"preload", "N", "llc's -amdgpu-kernarg-preload-count", func(o *Options) any { return &o.Preload }},
		{"infer", "", "run amdgpu-attributor first, which switches unused inputs off", func(o *Options) any { return &o.Infer }},
		{"run", "N", "which of a test's RUN lines applies, or 0 for none", func(o *Options) any { return &o.Run }},
		{"preload-registers", "", "add the proposed .preload_registers to the metadata", func(o *Options) any { return &o.PreloadRegisters }},
		{"define", "MACROS", "macros for source code or symbols for assembly, such as 'N=4 T=float'", func(o *Options) any { return &o.Define }},
		{"template", "ARGS", "a template kernel's arguments, such as 'float, 4'", func(o *Options) any { return &o.Template }},
		{"host-abi", "HOST", "the host that source is built for: linux or windows", func(o *Options) any { return &o.HostABI }},
		{"std", "VERSION", "the C++ version of source, such as c++20", func(o *Options) any { return &o.Std }},
		{"grid", "X,Y,Z", "a launch's grid size", func(o *Options) any { return &o.Grid }},
		{"group", "X,Y,Z", "a launch's workgroup size", func(o *Options) any { return &o.Group }},
		{"grid-unit", "UNIT", "what the grid counts: items (the default), blocks (HIP), or the items of one API: opencl or hip-ext", func(o *Options) any { return &o.GridUnit }},
		{"dynamic-lds", "BYTES", "a launch's dynamic shared memory", func(o *Options) any { return &o.DynamicLDS }},
		{"values", "LIST", "a launch's argument values, such as 'n=1000 alpha=0.5'", func(o *Options) any { return &o.Values }},
	}
}

// Get spells the option's value, or gives "" where it is not set.
func (option Option) Get(o *Options) string {
	switch field := option.field(o).(type) {
	case *string:
		return *field
	case *int:
		if *field != 0 {
			return strconv.Itoa(*field)
		}
	case **int:
		if *field != nil {
			return strconv.Itoa(**field)
		}
	case *bool:
		if *field {
			return "1"
		}
	}
	return ""
}

// Set reads the option's value. An empty value unsets it.
func (option Option) Set(o *Options, value string) error {
	value = strings.TrimSpace(value)
	switch field := option.field(o).(type) {
	case *string:
		*field = value
	case *bool:
		on, err := strconv.ParseBool(value)
		if err != nil && !slices.Contains([]string{"", "on", "off"}, value) {
			return badOption(option.Name, value, "true or false")
		}
		*field = on || value == "on"
	default:
		n, err := strconv.ParseUint(strings.TrimPrefix(value, "v"), 10, 31)
		if err != nil && value != "" {
			return badOption(option.Name, value, "a whole number")
		}
		if plain, ok := field.(*int); ok {
			*plain = int(n)
		} else if optional := field.(**int); value == "" {
			*optional = nil
		} else {
			*optional = new(int(n))
		}
	}
	return nil
}

// BuiltKey names Options.Built in forms and links.
const BuiltKey = "built"

// ParseOptions reads the options from a form or query, and ignores other keys.
func ParseOptions(values url.Values) (Options, error) {
	o := Options{Built: values.Get(BuiltKey)}
	for _, option := range AllOptions() {
		if err := option.Set(&o, values.Get(option.Name)); err != nil {
			return o, err
		}
	}
	return o, o.Validate()
}

// Query spells the options that are set, as ParseOptions reads them.
func (o Options) Query() url.Values {
	values := url.Values{}
	for _, option := range AllOptions() {
		if value := option.Get(&o); value != "" {
			values.Set(option.Name, value)
		}
	}
	if o.Built != "" {
		values.Set(BuiltKey, o.Built)
	}
	return values
}

// Validate refuses a kind, release, version or OS that does not exist.
// The GPU is checked against the input, since a binary may hold one that no table knows.
func (o Options) Validate() error {
	if o.Kind != "" && o.Kind.Label() == "" {
		return badOption("kind", string(o.Kind), kindChoices())
	}
	if _, ok := target.FindRelease(o.LLVM); !ok && o.LLVM != 0 {
		first, last := target.Releases[0].Version, target.Newest().Version
		return badOption("llvm", strconv.Itoa(o.LLVM), "a release from "+strconv.Itoa(first)+" to "+strconv.Itoa(last))
	}
	if o.CodeObject != 0 && !slices.Contains(target.CodeObjects, o.CodeObject) {
		return badOption("code-object", strconv.Itoa(o.CodeObject), "4, 5 or 6")
	}
	if _, ok := target.FindOS(o.OS); !ok && o.OS != "" {
		return badOption("os", o.OS, "amdhsa, amdpal, mesa3d or unknown")
	}
	return o.validateHost()
}

func badOption(name, value, want string) error {
	return diag.Errorf(diag.BadOption, "`%s` cannot be %q", name, value).Try("Give %s.", want)
}
