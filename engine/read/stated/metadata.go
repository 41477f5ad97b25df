package stated

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
)

// MaxArguments is the most entries that one kernel's .args may have.
const MaxArguments = kernel.MaxParams

// The keys that are not in a Keys list, after "Code Object V3 Metadata" in LLVM's AMDGPUUsage.
const (
	KernelsKey   = "amdhsa.kernels"
	TargetKey    = "amdhsa.target"
	VersionKey   = "amdhsa.version"
	ArgumentsKey = ".args"
	NameKey      = ".name"
)

// Document is what the metadata says of all its kernels.
type Document struct {
	TargetID string
	// Version is amdhsa.version, or zero.
	Version [2]int
}

// Metadata is one entry of amdhsa.kernels.
type Metadata struct {
	Document
	Name, Symbol              string
	SegmentSize, SegmentAlign Value
	Arguments                 []Argument
	// The rest is what the kernel assumes of its launches.
	RequiredGroupSize            []int
	MaxGroupItems, UniformGroups Value
	MaxGroups                    [3]Value
	ClusterDims                  []int
}

// Argument is one entry of .args.
type Argument struct {
	Name, ValueKind, ValueType string
	Offset, Size, PointeeAlign Value
	layout.Traits
	// NeverRead is kernmap's own key, which marks padding in a text from which the code is left out.
	NeverRead bool
	Span      diag.Span
}

// Key ties a metadata key to its field: a *string, *bool, *Value or *[]int.
// YAML and MessagePack are read, and YAML written, through these lists.
type Key struct {
	Name  string
	Field any
}

// Keys lists a kernel's keys, but for .args, that bear on its layout or launch.
func (m *Metadata) Keys() []Key {
	return []Key{
		{NameKey, &m.Name}, {".symbol", &m.Symbol},
		{".kernarg_segment_size", &m.SegmentSize}, {".kernarg_segment_align", &m.SegmentAlign},
		{".reqd_workgroup_size", &m.RequiredGroupSize}, {".max_flat_workgroup_size", &m.MaxGroupItems},
		{".uniform_work_group_size", &m.UniformGroups}, {".max_num_workgroups_x", &m.MaxGroups[0]},
		{".max_num_workgroups_y", &m.MaxGroups[1]}, {".max_num_workgroups_z", &m.MaxGroups[2]},
		{".cluster_dims", &m.ClusterDims},
	}
}

// Keys lists an argument's keys.
func (a *Argument) Keys() []Key {
	return []Key{
		{NameKey, &a.Name}, {".offset", &a.Offset}, {".size", &a.Size}, {".value_kind", &a.ValueKind},
		{".value_type", &a.ValueType}, {".type_name", &a.TypeName}, {".address_space", &a.AddressSpace},
		{".pointee_align", &a.PointeeAlign}, {".access", &a.Access}, {".actual_access", &a.ActualAccess},
		{".is_const", &a.IsConst}, {".is_restrict", &a.IsRestrict}, {".is_volatile", &a.IsVolatile}, {".is_pipe", &a.IsPipe},
		{".never_read", &a.NeverRead},
	}
}

// FindKey gives the key with that name, or one without a Field.
func FindKey(keys []Key, name string) Key {
	for _, key := range keys {
		if key.Name == name {
			return key
		}
	}
	return Key{}
}

// DescriptorSymbol names the kernel's descriptor, without DescriptorSuffix.
func (m *Metadata) DescriptorSymbol() string {
	if m.Symbol == "" {
		return m.Name
	}
	return strings.TrimSuffix(m.Symbol, DescriptorSuffix)
}

// MetadataNumber checks an offset, size or count.
func MetadataNumber(key string, n int64) (Value, *diag.Diagnostic) {
	if n < 0 {
		return Value{}, diag.Errorf(diag.BadMetadata, "`%s` is negative: %d", key, n)
	}
	if n > layout.MaxSegment {
		return Value{}, diag.Errorf(diag.TooLarge, "`%s` is %d, past the limit of 32 bits", key, n)
	}
	return Number(int(n)), nil
}

// TooManyArguments refuses a list that is longer than MaxArguments.
func TooManyArguments() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the kernel has more than the limit of %d arguments", MaxArguments)
}

// codeObject is the oldest code object version that has this version of the metadata, or 0.
func (d Document) codeObject() int {
	if d.Version[0] != 1 {
		return 0
	}
	return 3 + min(d.Version[1], 3)
}
