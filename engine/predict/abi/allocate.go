package abi

import (
	"cmp"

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
	// ended says why a piece got no register.
	ended stop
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
		if p.isExplicit(i) {
			p.cut(p.function.Params[i].Type, param.Offset, func(offset, size int) bool { return a.take(param, offset, size) })
		} else {
			// The first hidden argument moves them all up to the hidden block's alignment.
			if !inHiddenBlock {
				shift, inHiddenBlock = layout.AlignUp(a.cursor, p.target.OS.HiddenAlign)-a.cursor, true
			}
			a.take(param, param.Offset+shift, param.Size.Bytes)
		}
		if a.ended.cause != "" || len(param.Pieces) == 0 {
			a.ended.index, a.ended.cause = i, cmp.Or(a.ended.cause, layout.IsEmpty)
			return a.ended
		}
		param.Whole = true
	}
	return stop{index: len(plan.params), cause: layout.AllPreloaded}
}

// take gives registers to a piece of a parameter, and reports whether it could.
func (a *allocator) take(param *Param, offset, size int) bool {
	piece := Piece{Offset: offset, Size: size, FirstSGPR: a.previous, Count: 1}
	padding, count, left := dwords(max(0, offset-a.cursor)), dwords(size), a.budget-a.length
	switch {
	case size < 4 && offset%4 != 0: // it shares the register before
	case offset <= a.cursor-4: // LLVM's unsigned padding wraps round
		a.ended = stop{cause: layout.CompilerDeclines}
		return false
	case padding+count > left:
		a.ended = stop{cause: layout.OverBudget, need: padding + count, left: left}
		return false
	default:
		piece.FirstSGPR, piece.Count = a.firstSGPR+a.length+padding, count
		a.length, a.cursor, a.previous = a.length+padding+count, offset+4*count, piece.FirstSGPR
		param.cost, param.wasted = param.cost+padding+count, param.wasted+padding
	}
	param.Pieces, param.left = append(param.Pieces, piece), a.budget-a.length
	return true
}
