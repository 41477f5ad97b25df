package abi

import (
	"iter"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// allocator follows SITargetLowering::allocatePreloadKernArgSGPRs.
type allocator struct {
	firstSGPR, budget int
	// length is the SGPRs taken so far, and cursor the segment offset up to which they reach.
	length, cursor int
	// previous is the first register of the piece before.
	previous int
}

// allocate is the second stage of preloading, in instruction selection. It sets the preload length.
func (p *predictor) allocate(plan *plan) {
	switch {
	case !p.target.GPU.Has(target.KernargPreload):
		plan.selected, plan.budget = stop{cause: layout.NoHardware}, 0
	case p.neverPreloads():
		plan.selected = stop{cause: layout.CompilerDeclines}
	default:
		a := allocator{firstSGPR: plan.descriptor.User.SGPRs(), budget: plan.budget, cursor: p.segment.ExplicitBase}
		plan.selected = p.allocateParams(plan, &a)
		plan.descriptor.PreloadLength = a.length
	}
}

// neverPreloads reports whether instruction selection goes by a path that knows no preloading.
func (p *predictor) neverPreloads() bool { return p.target.GlobalISel || p.function.HasAttr("naked") }

func (p *predictor) allocateParams(plan *plan, a *allocator) stop {
	shift, inHiddenBlock := 0, false
	for i := range plan.params {
		param := &plan.params[i]
		if !param.InReg {
			return stop{index: i, cause: layout.NotAsked}
		}
		var pieces iter.Seq2[int, int]
		if !p.isExplicit(i) {
			// The first hidden argument moves them all up to the hidden block's alignment.
			if !inHiddenBlock {
				shift, inHiddenBlock = layout.AlignUp(a.cursor, p.target.OS.HiddenAlign)-a.cursor, true
			}
			pieces = func(yield func(int, int) bool) { yield(param.Offset+shift, param.Size.Bytes) }
		} else {
			pieces = p.pieces(p.function.Params[i].Type, param.Offset)
		}
		if ended := a.take(param, pieces); ended.cause != "" {
			ended.index = i
			return ended
		}
	}
	return stop{index: len(plan.params), cause: layout.AllPreloaded}
}

// take gives registers to a parameter's pieces. It returns the zero stop where all got one.
func (a *allocator) take(param *Param, pieces iter.Seq2[int, int]) stop {
	for offset, size := range pieces {
		piece := Piece{Offset: offset, Size: size, FirstSGPR: a.previous, Count: 1}
		sharesRegister := size < 4 && offset%4 != 0
		if !sharesRegister {
			// LLVM's unsigned padding wraps round for a piece that lies a dword or more behind the cursor.
			if offset <= a.cursor-4 {
				return stop{cause: layout.CompilerDeclines}
			}
			padding, count := dwords(max(0, offset-a.cursor)), dwords(size)
			if left := a.budget - a.length; padding+count > left {
				return stop{cause: layout.OverBudget, need: padding + count, left: left}
			}
			piece.FirstSGPR, piece.Count = a.firstSGPR+a.length+padding, count
			a.length, a.cursor, a.previous = a.length+padding+count, offset+4*count, piece.FirstSGPR
			param.cost, param.wasted = param.cost+padding+count, param.wasted+padding
		}
		param.Pieces, param.left = append(param.Pieces, piece), a.budget-a.length
	}
	if len(param.Pieces) == 0 {
		return stop{cause: layout.IsEmpty}
	}
	param.Whole = true
	return stop{}
}
