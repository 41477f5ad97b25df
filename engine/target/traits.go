package target

// HasClusters reports whether workgroups can run in clusters, whose ids then take the TTMPs.
// They came with gfx1250, as did the wider user SGPRs.
func (g GPU) HasClusters() bool { return g.Has(WideUserSGPRs) }

// BoardWithoutPreload names a board that AMDGPUUsage excepts from preloading, although
// llc builds the same code for it. Most GPUs have none.
func (g GPU) BoardWithoutPreload() string {
	if g.Name == "gfx90a" {
		return "MI210"
	}
	return ""
}
