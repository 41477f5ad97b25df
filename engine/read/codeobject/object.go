package codeobject

import (
	"cmp"
	"debug/elf"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// Values of the ELF header, after "ELF Code Object" in LLVM's AMDGPUUsage.
const (
	osABIHSA, osABIPAL, osABIMesa = 64, 65, 66
	// firstCodeObject is the version that EI_ABIVERSION 0 stands for.
	firstCodeObject = 2
	// From v4 on, e_flags has two bits for each setting: 2 is off and 3 is on.
	settingsSince            = 4
	xnackShift, sramECCShift = 8, 10
)

// object is one code object, indexed by kernel.
type object struct {
	*elfFile
	targetID string
	version  int
	gpu      target.GPU
	kernels  []indexedKernel
	symbols  map[string][]symbol
	// functions is nil until code is asked for.
	functions *functions
}

type indexedKernel struct {
	name, symbol string
	// metadata stands at the kernel's entry. It and document are zero where the notes do not list the kernel.
	metadata cursor
	document *stated.Document
}

func indexObject(f *elfFile) (*object, error) {
	o := &object{elfFile: f, version: firstCodeObject + int(f.header.Ident[elf.EI_ABIVERSION]), symbols: map[string][]symbol{}}
	o.readTarget()
	if err := o.indexNotes(); err != nil {
		return nil, err
	}
	symbols, err := f.descriptorSymbols()
	if err != nil {
		return nil, err
	}
	listed := make(map[string]bool, len(o.kernels))
	for i := range o.kernels {
		listed[o.kernels[i].symbol] = true
	}
	for _, symbol := range symbols {
		o.symbols[symbol.name] = append(o.symbols[symbol.name], symbol)
		if !listed[symbol.name] {
			listed[symbol.name] = true
			o.kernels = append(o.kernels, indexedKernel{name: symbol.name, symbol: symbol.name})
		}
	}
	return o, nil
}

// refusal says why a code object states no layout, or gives nil.
func (f *elfFile) refusal() *diag.Diagnostic {
	switch abi := f.header.Ident[elf.EI_OSABI]; {
	case abi == osABIPAL:
		return stated.RefuseOS("amdpal")
	case abi == osABIMesa:
		return stated.RefuseOS("mesa3d")
	case abi != osABIHSA:
		return stated.RefuseOS("unknown")
	case f.header.Ident[elf.EI_ABIVERSION] == 0:
		return stated.RefuseV2()
	}
	return nil
}

func (o *object) readTarget() {
	gpu, known := target.GPUForMachine(uint8(o.header.Flags))
	if !known {
		return
	}
	o.gpu = gpu
	setting := func(name string, shift int) string {
		if bits := o.header.Flags >> shift & 3; bits >= 2 && o.version >= settingsSince {
			return ":" + name + "-+"[bits-2:bits-1]
		}
		return ""
	}
	o.targetID = o.gpu.Name + setting("sramecc", sramECCShift) + setting("xnack", xnackShift)
}

func (o *object) indexNotes() error {
	notes, err := o.metadataNotes()
	for i := range notes {
		c, document := &notes[i], &stated.Document{}
		c.document(document, func() {
			if len(o.kernels) == maxKernels {
				c.refuse(c.at, tooManyKernels())
			}
			start := *c
			m := c.kernel(false)
			if m.DescriptorSymbol() == "" {
				c.fail(start.at, "kernel %d of the metadata has neither `.name` nor `.symbol`", len(o.kernels)+1)
			}
			o.kernels = append(o.kernels, indexedKernel{cmp.Or(m.Name, m.DescriptorSymbol()), m.DescriptorSymbol(), start, document})
		})
		if c.fault != nil {
			return c.fault
		}
	}
	return err
}

// targetOf names the GPU by the header, or where kernmap does not know its number, by the metadata.
func (o *object) targetOf(k *indexedKernel) string {
	if o.targetID == "" && k.document != nil {
		return k.document.TargetID
	}
	return o.targetID
}

func (o *object) kernel(i int) (*stated.Kernel, error) {
	indexed := o.kernels[i]
	k := &stated.Kernel{Symbol: indexed.symbol, TargetID: o.targetID, CodeObject: o.version}
	if c := &indexed.metadata; indexed.document != nil {
		k.Metadata = c.kernel(true)
		if c.fault != nil {
			return nil, c.fault
		}
		k.Metadata.Document = *indexed.document
	}
	for _, symbol := range o.symbols[k.Symbol] {
		data, err := o.descriptorBytes(symbol)
		if err != nil {
			return nil, err
		}
		descriptor := DecodeDescriptor(data, o.gpu)
		if k.Descriptor != nil && *k.Descriptor != *descriptor {
			return nil, o.place(0, diag.Errorf(diag.AmbiguousSymbol, "the object has different descriptors named %s",
				strconv.Quote(k.Symbol+stated.DescriptorSuffix)).Try("Give the objects from before they were linked."))
		}
		k.Descriptor, k.Code = descriptor, o.codeReader(k, symbol, data)
	}
	return k, nil
}

// DecodeDescriptor reads 64 bytes by "Kernel Descriptor" in LLVM's AMDGPUUsage. The GPU is zero where it is not known.
func DecodeDescriptor(data []byte, gpu target.GPU) *stated.Descriptor {
	var (
		kernargSize          = littleEndian.Uint32(data[8:])
		computePgmRsrc2      = littleEndian.Uint32(data[52:])
		kernelCodeProperties = uint32(littleEndian.Uint16(data[56:]))
		kernargPreload       = uint32(littleEndian.Uint16(data[58:]))
	)
	var d stated.Descriptor
	set := func(directive stated.Directive, word uint32, shift int) {
		d[directive] = stated.Number(int(word>>shift) & directive.Max())
	}
	set(stated.KernargSize, kernargSize, 0)
	set(stated.Scratch, computePgmRsrc2, 0)
	set(stated.UserSGPRCount, computePgmRsrc2, 1)
	set(stated.WorkgroupIDX, computePgmRsrc2, 7)
	set(stated.WorkgroupIDY, computePgmRsrc2, 8)
	set(stated.WorkgroupIDZ, computePgmRsrc2, 9)
	set(stated.WorkgroupInfo, computePgmRsrc2, 10)
	set(stated.WorkItemID, computePgmRsrc2, 11)
	set(stated.PreloadLength, kernargPreload, 0)
	set(stated.PreloadOffset, kernargPreload, 7)
	for i := range d[stated.FirstUserInput:] {
		set(stated.FirstUserInput+stated.Directive(i), kernelCodeProperties, i)
	}
	// With 16 user SGPRs the count has five bits, and the sixth enables the trap handler.
	if gpu.Name != "" && !gpu.Has(target.WideUserSGPRs) {
		d[stated.UserSGPRCount].N &= 31
	}
	return &d
}
