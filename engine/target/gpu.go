package target

import (
	"cmp"
	"slices"
	"strings"
)

// Feature is a set of GPU properties that bear on the registers at kernel entry.
type Feature uint16

// The features. Those that LLVM can switch are named in featureByName.
const (
	KernargPreload         Feature = 1 << iota // the hardware copies leading kernarg dwords to SGPRs
	ArchitectedFlatScratch                     // no scratch descriptor, init pair or wave offset
	FlatScratch                                // scratch is reached by flat instructions, on request
	PackedWorkItemIDs                          // X, Y and Z share v0
	ArchitectedSGPRs                           // workgroup ids arrive in TTMP registers
	PadsUserSGPRs                              // in wave32, at least 16 SGPRs must be initialised
	WideUserSGPRs                              // 32 user SGPRs, where the release knows it
	Wave32
	NeedsV6 // a generic target, which only code object v6 can name

	cdna3 = KernargPreload | ArchitectedFlatScratch | PackedWorkItemIDs
	rdna3 = ArchitectedFlatScratch | PackedWorkItemIDs | Wave32
	rdna4 = rdna3 | ArchitectedSGPRs

	gfx125x = rdna4 | KernargPreload | WideUserSGPRs
)

// GPU is one processor that llc knows.
type GPU struct {
	Name    string
	Aliases []string
	// Products names well-known boards, as a hint.
	Products string
	// Machine is EF_AMDGPU_MACH, the low byte of a code object's e_flags.
	Machine    uint8
	Generation int
	// Since and Until are the first and last LLVM release that know it; 0 is no bound.
	Since, Until int
	Features     Feature
	// LDSKiB is set where a workgroup can have more LDS than is usual for the generation.
	LDSKiB int
}

// GPUs lists every processor, oldest first.
var GPUs = []GPU{
	{Name: "generic", Generation: 6},
	{Name: "generic-hsa", Generation: 7},
	{Name: "gfx600", Machine: 0x20, Generation: 6, Aliases: []string{"tahiti"}},
	{Name: "gfx601", Machine: 0x21, Generation: 6, Aliases: []string{"pitcairn", "verde"}},
	{Name: "gfx602", Machine: 0x3a, Generation: 6, Aliases: []string{"hainan", "oland"}},
	{Name: "gfx700", Machine: 0x22, Generation: 7, Aliases: []string{"kaveri"}},
	{Name: "gfx701", Machine: 0x23, Generation: 7, Aliases: []string{"hawaii"}},
	{Name: "gfx702", Machine: 0x24, Generation: 7},
	{Name: "gfx703", Machine: 0x25, Generation: 7, Aliases: []string{"kabini", "mullins"}},
	{Name: "gfx704", Machine: 0x26, Generation: 7, Aliases: []string{"bonaire"}},
	{Name: "gfx705", Machine: 0x3b, Generation: 7},
	{Name: "gfx801", Machine: 0x28, Generation: 8, Aliases: []string{"carrizo"}},
	{Name: "gfx802", Machine: 0x29, Generation: 8, Aliases: []string{"iceland", "tonga"}},
	{Name: "gfx803", Machine: 0x2a, Generation: 8, Aliases: []string{"fiji", "polaris10", "polaris11"}},
	{Name: "gfx805", Machine: 0x3c, Generation: 8, Aliases: []string{"tongapro"}},
	{Name: "gfx810", Machine: 0x2b, Generation: 8, Aliases: []string{"stoney"}},
	{Name: "gfx900", Machine: 0x2c, Generation: 9},
	{Name: "gfx902", Machine: 0x2d, Generation: 9},
	{Name: "gfx904", Machine: 0x2e, Generation: 9},
	{Name: "gfx906", Machine: 0x2f, Generation: 9, Products: "MI50, MI60"},
	{Name: "gfx908", Machine: 0x30, Generation: 9, Products: "MI100"},
	{Name: "gfx909", Machine: 0x31, Generation: 9},
	{Name: "gfx90a", Machine: 0x3f, Generation: 9, Features: KernargPreload | PackedWorkItemIDs, Products: "MI200"},
	{Name: "gfx90c", Machine: 0x32, Generation: 9},
	{Name: "gfx940", Machine: 0x40, Generation: 9, Until: 20, Features: cdna3},
	{Name: "gfx941", Machine: 0x4b, Generation: 9, Until: 20, Features: cdna3},
	{Name: "gfx942", Machine: 0x4c, Generation: 9, Features: cdna3, Products: "MI300"},
	{Name: "gfx950", Machine: 0x4f, Generation: 9, Since: 20, Features: cdna3, LDSKiB: 160, Products: "MI350"},
	{Name: "gfx9-generic", Machine: 0x51, Generation: 9, Features: NeedsV6},
	{Name: "gfx9-4-generic", Machine: 0x5f, Generation: 9, Since: 20, Features: cdna3 | NeedsV6},
	{Name: "gfx1010", Machine: 0x33, Generation: 10, Features: Wave32},
	{Name: "gfx1011", Machine: 0x34, Generation: 10, Features: Wave32},
	{Name: "gfx1012", Machine: 0x35, Generation: 10, Features: Wave32},
	{Name: "gfx1013", Machine: 0x42, Generation: 10, Features: Wave32},
	{Name: "gfx1030", Machine: 0x36, Generation: 10, Features: Wave32, Products: "RX 6800, RX 6900"},
	{Name: "gfx1031", Machine: 0x37, Generation: 10, Features: Wave32},
	{Name: "gfx1032", Machine: 0x38, Generation: 10, Features: Wave32},
	{Name: "gfx1033", Machine: 0x39, Generation: 10, Features: Wave32},
	{Name: "gfx1034", Machine: 0x3e, Generation: 10, Features: Wave32},
	{Name: "gfx1035", Machine: 0x3d, Generation: 10, Features: Wave32},
	{Name: "gfx1036", Machine: 0x45, Generation: 10, Features: Wave32},
	{Name: "gfx10-1-generic", Machine: 0x52, Generation: 10, Features: Wave32 | NeedsV6},
	{Name: "gfx10-3-generic", Machine: 0x53, Generation: 10, Features: Wave32 | NeedsV6},
	{Name: "gfx1100", Machine: 0x41, Generation: 11, Features: rdna3 | PadsUserSGPRs, Products: "RX 7900"},
	{Name: "gfx1101", Machine: 0x46, Generation: 11, Features: rdna3},
	{Name: "gfx1102", Machine: 0x47, Generation: 11, Features: rdna3 | PadsUserSGPRs},
	{Name: "gfx1103", Machine: 0x44, Generation: 11, Features: rdna3},
	{Name: "gfx1150", Machine: 0x43, Generation: 11, Features: rdna3},
	{Name: "gfx1151", Machine: 0x4a, Generation: 11, Features: rdna3, Products: "Strix Halo"},
	{Name: "gfx1152", Machine: 0x55, Generation: 11, Features: rdna3},
	{Name: "gfx1153", Machine: 0x58, Generation: 11, Since: 20, Features: rdna3},
	{Name: "gfx1154", Machine: 0x57, Generation: 11, Since: 24, Features: rdna3},
	{Name: "gfx1170", Machine: 0x5d, Generation: 11, Since: 23, Features: rdna3},
	{Name: "gfx1171", Machine: 0x5e, Generation: 11, Since: 23, Features: rdna3},
	{Name: "gfx1172", Machine: 0x5c, Generation: 11, Since: 23, Features: rdna3},
	{Name: "gfx11-generic", Machine: 0x54, Generation: 11, Features: rdna3 | PadsUserSGPRs | NeedsV6},
	{Name: "gfx11-7-generic", Machine: 0x62, Generation: 11, Since: 24, Features: rdna3 | NeedsV6},
	{Name: "gfx1200", Machine: 0x48, Generation: 12, Features: rdna4},
	{Name: "gfx1201", Machine: 0x4e, Generation: 12, Features: rdna4, Products: "RX 9070"},
	{Name: "gfx12-generic", Machine: 0x59, Generation: 12, Features: rdna4 | NeedsV6},
	{Name: "gfx1250", Machine: 0x49, Generation: 12, Since: 21, Features: gfx125x, LDSKiB: 320},
	{Name: "gfx1250-strict", Machine: 0xeb, Generation: 12, Since: 24, Features: gfx125x, LDSKiB: 320},
	{Name: "gfx1251", Machine: 0x5a, Generation: 12, Since: 22, Features: gfx125x, LDSKiB: 320},
	{Name: "gfx12-5-generic", Machine: 0x5b, Generation: 12, Since: 23, Features: gfx125x | NeedsV6, LDSKiB: 320},
	{Name: "gfx1310", Machine: 0x50, Generation: 13, Since: 23, Features: rdna4, LDSKiB: 192},
	{Name: "gfx13-generic", Machine: 0x63, Generation: 13, Since: 24, Features: rdna4 | NeedsV6, LDSKiB: 192},
}

// FindGPU looks a processor up by name or alias. A target id's settings
// ("gfx90a:xnack+") move no register, so they are ignored.
func FindGPU(name string) (GPU, bool) {
	name, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	for _, gpu := range GPUs {
		if gpu.Name == name || slices.Contains(gpu.Aliases, name) {
			return gpu, true
		}
	}
	return GPU{}, false
}

// GPUForMachine looks a processor up by its number in a code object.
func GPUForMachine(machine uint8) (GPU, bool) {
	for _, gpu := range GPUs {
		if gpu.Machine == machine && machine != 0 {
			return gpu, true
		}
	}
	return GPU{}, false
}

// Has reports whether the GPU has all of the features.
func (g GPU) Has(features Feature) bool { return g.Features&features == features }

// KnownTo reports whether an LLVM release knows the GPU.
func (g GPU) KnownTo(release int) bool {
	return release >= g.Since && (g.Until == 0 || release <= g.Until)
}

// HasApertureRegisters reports whether the LDS and scratch bases can be read
// from hardware, and so need no hidden argument.
func (g GPU) HasApertureRegisters() bool { return g.Generation >= 9 }

// HasFlatAddressing reports whether the GPU has flat instructions at all.
func (g GPU) HasFlatAddressing() bool { return g.Generation >= 7 }

// HasUsableDSOffset reports whether LDS addresses may be folded without knowing their high bits.
func (g GPU) HasUsableDSOffset() bool { return g.Generation >= 7 }

// Has16BitInstructions reports whether 16-bit values are legal in registers.
func (g GPU) Has16BitInstructions() bool { return g.Generation >= 8 }

// MaxLDS is an upper bound, in bytes, on the LDS that llc lets a workgroup have.
func (g GPU) MaxLDS() int {
	bytes := cmp.Or(g.LDSKiB, 64) << 10
	if g.Generation >= 10 {
		// The two compute units of a workgroup processor pool theirs.
		return 2 * bytes
	}
	return bytes
}

// UsesFlatScratch reports whether scratch is reached without the private segment buffer.
func (g GPU) UsesFlatScratch() bool {
	return g.Has(ArchitectedFlatScratch) || g.Has(FlatScratch) && g.Generation >= 9
}

// WithFeatures applies an LLVM feature string such as "+wavefrontsize64,-xnack".
func (g GPU) WithFeatures(list string) GPU {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		on := !strings.HasPrefix(item, "-")
		name := strings.TrimLeft(item, "+-")
		if name == "wavefrontsize64" && on {
			name, on = "wavefrontsize32", false
		}
		if on {
			g.Features |= featureByName(name)
		} else {
			g.Features &^= featureByName(name)
		}
	}
	return g
}

// RelevantFeatures keeps the items of a feature string that WithFeatures acts on.
func RelevantFeatures(list string) string {
	items := slices.DeleteFunc(strings.Split(list, ","), func(item string) bool {
		name := strings.TrimLeft(strings.TrimSpace(item), "+-")
		return featureByName(name) == 0 && name != "wavefrontsize64"
	})
	return strings.Join(items, ",")
}

func featureByName(name string) Feature {
	switch name {
	case "kernarg-preload":
		return KernargPreload
	case "architected-flat-scratch":
		return ArchitectedFlatScratch
	case "enable-flat-scratch":
		return FlatScratch
	case "packed-tid":
		return PackedWorkItemIDs
	case "architected-sgprs":
		return ArchitectedSGPRs
	case "user-sgpr-init16-bug":
		return PadsUserSGPRs
	case "wavefrontsize32":
		return Wave32
	}
	return 0
}
