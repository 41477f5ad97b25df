package target

// Rule is a set of behaviours that differ between LLVM releases.
type Rule uint64

// The behaviours. Code asks for one of these, never for a version number.
const (
	// HiddenPreload: loads of the first 24 hidden bytes can become preloaded parameters.
	HiddenPreload Rule = 1 << iota
	// PreloadPass: a pass of its own chooses what to preload, and honours the preload count.
	// Without it, argument lowering chooses, and the count belongs to the attributor.
	PreloadPass
	// PreloadPassSwitch: -amdgpu-kernarg-preload=0 turns that pass off.
	PreloadPassSwitch
	// ChargesSubDwordPadding: lowering bills a whole SGPR for 1 to 3 bytes of padding.
	ChargesSubDwordPadding
	// ReservesLDSKernelID: instruction selection holds one user SGPR back from preloading.
	ReservesLDSKernelID
	// QueuePtrOnlyInV4: from code object v5 on, the queue pointer gets no SGPRs.
	QueuePtrOnlyInV4
	// FlatScratchInitByAttribute: the init pair is on unless an attribute turns it off.
	// Without it, allocas and calls turn the pair on.
	FlatScratchInitByAttribute
	// InfersFlatScratchInit: the attributor writes amdgpu-no-flat-scratch-init.
	InfersFlatScratchInit
	// ClusterIDs: a workgroup id stays on until its cluster id is off too.
	ClusterIDs
	// KnowsWideUserSGPRs: GPUs with WideUserSGPRs get 32, not 16.
	KnowsWideUserSGPRs
	// StridedPointerIs192Bits: an addrspace(9) pointer is selected as 24 bytes, not 32.
	StridedPointerIs192Bits
	// LoadingPrologue: the 256-byte entry block loads the preloaded dwords; without it, it traps.
	LoadingPrologue
	// LoweringKeepsValueAttributes: noundef and range move to the argument's load.
	LoweringKeepsValueAttributes
	// BlockCountRange: amdgpu-max-num-workgroups bounds loads of block_count.
	BlockCountRange
	// FoldsGridOverGroup: grid size divided by group size becomes a load of block_count.
	FoldsGridOverGroup
	// AllTrapsNeedQueue: debugtrap and ubsantrap count as trap does.
	AllTrapsNeedQueue
	// ResolvesCallsViaStack: the attributor follows a function pointer through a stack slot.
	ResolvesCallsViaStack
	// MovesSanitizedLDS: under the address sanitizer, LDS is allocated on the device heap by a call.
	MovesSanitizedLDS
	// MergesOffsetChains: chained getelementptrs are merged before hidden loads are looked for.
	MergesOffsetChains
	// PlainYesAndNo: the metadata's YAML tags only true and false as strings, not y, no, on and the like.
	PlainYesAndNo
	// SanitizerNeedsFlatScratch: a sanitized function keeps flat scratch init.
	SanitizerNeedsFlatScratch
	// LowersNoAlias: a noalias pointer becomes a load too, and alias scopes keep its promise.
	LowersNoAlias
	// HiddenRanges: loads of group sizes, remainders and grid_dims get ranges, and a load's own range always stays.
	HiddenRanges
	// BoundsGridDims: a required workgroup size only bounds grid_dims. With HiddenRanges alone, it fixes it.
	BoundsGridDims
	// UniformByPresence: "uniform-work-group-size" has no value any more, so it counts wherever it stands.
	UniformByPresence
	// WideUserSGPRCount: the descriptor has six bits for the user SGPR count, so 32 fits.
	WideUserSGPRCount
	// AlwaysPacks16BitVectors: functions get 16-bit elements in pairs, even on a GPU without 16-bit instructions.
	AlwaysPacks16BitVectors
	// ValueAttributesNeedSameType: noundef and range do not move to a load that is wider than its argument.
	ValueAttributesNeedSameType
	// NarrowHighSpaces: pointers into the address spaces 10 to 15 have 32 bits.
	NarrowHighSpaces
	// TripleNamesGPU: a triple is written amdgpu9.42, and the attributor asks it, not the GPU, about aperture registers.
	TripleNamesGPU
	// VerifiesGroupSize: !reqd_work_group_size is refused unless "amdgpu-flat-work-group-size" says the same.
	VerifiesGroupSize

	since20 = HiddenPreload | InfersFlatScratchInit | LoadingPrologue | LoweringKeepsValueAttributes | BlockCountRange |
		MovesSanitizedLDS
	since21 = since20 | PreloadPass | FlatScratchInitByAttribute | StridedPointerIs192Bits | AllTrapsNeedQueue
	since22 = since21 | PreloadPassSwitch | ClusterIDs | KnowsWideUserSGPRs | FoldsGridOverGroup |
		MergesOffsetChains | PlainYesAndNo | SanitizerNeedsFlatScratch
	since23 = since22 | LowersNoAlias | HiddenRanges | UniformByPresence | WideUserSGPRCount | AlwaysPacks16BitVectors
	since24 = since23 | BoundsGridDims | ValueAttributesNeedSameType | NarrowHighSpaces | TripleNamesGPU | VerifiesGroupSize
)

// Release is one major version of LLVM.
type Release struct {
	Version int
	// ROCm is the nearest ROCm. It is a hint only: ROCm ships a fork of a development snapshot.
	ROCm string
	// Snapshot names the development build that the row was checked against, where no final release could be had.
	Snapshot string
	// CodeObject is the version that llc writes when nothing asks for another.
	CodeObject int
	Rules      Rule
}

// Releases lists the modelled releases, oldest first.
var Releases = []Release{
	{Version: 19, ROCm: "6.4", CodeObject: 5, Rules: ChargesSubDwordPadding | ReservesLDSKernelID | QueuePtrOnlyInV4},
	{Version: 20, ROCm: "7.0, 7.1", CodeObject: 5, Rules: since20 | ResolvesCallsViaStack},
	{Version: 21, ROCm: "between 7.1 and 7.2", CodeObject: 6, Rules: since21 | ResolvesCallsViaStack},
	{Version: 22, ROCm: "7.2", CodeObject: 6, Rules: since22},
	{Version: 23, ROCm: "10.0", Snapshot: "ROCm 10.0", CodeObject: 6, Rules: since23},
	{Version: 24, Snapshot: "Triton 3.9 and IREE 3.13", CodeObject: 6, Rules: since24},
}

// FindRelease looks a release up by its major version.
func FindRelease(version int) (Release, bool) {
	for _, release := range Releases {
		if release.Version == version {
			return release, true
		}
	}
	return Release{}, false
}

// Has reports whether the release follows the rule.
func (r Release) Has(rule Rule) bool { return r.Rules&rule == rule }

// FirstWith gives the oldest release that follows the rule.
func FirstWith(rule Rule) int {
	for _, release := range Releases {
		if release.Has(rule) {
			return release.Version
		}
	}
	return 0
}

// Newest is the last of Releases, and the default.
func Newest() Release { return Releases[len(Releases)-1] }
