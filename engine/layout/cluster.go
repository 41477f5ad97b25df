package layout

import (
	"fmt"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/target"
)

// ClusterDims is the workgroups of a cluster in X, Y and Z, as "amdgpu-cluster-dims" or
// .cluster_dims has them. Any other length says nothing, and leaves clusters to the launch.
type ClusterDims []int

// variableClusterSide on every axis says that there are clusters, of a size that the launch chooses.
const variableClusterSide = 1024

func (c ClusterDims) all(side int) bool { return slices.Equal(c, ClusterDims{side, side, side}) }

// ClusterIDPrefix starts the names of the registers that hold a cluster's id.
const ClusterIDPrefix = "cluster_id_"

// SetClusters corrects the TTMPs of a GPU that can run workgroups in clusters. It follows
// SITargetLowering::lowerWorkGroupId, and is called after SetRegisters.
func (l *Layout) SetClusters(dims ClusterDims, gpu target.GPU) {
	// In a cluster of one workgroup, the two ids are the same.
	if !gpu.HasClusters() || dims.all(0) || dims.all(1) {
		return
	}
	if len(dims) != len(axes) {
		l.Notes = append(l.Notes, diag.Notef(diag.ClustersAssumed, "a launch without clusters is assumed: "+
			"with them, ttmp9 and ttmp7 hold the cluster's id, and ttmp6 the workgroup's place in it"))
		return
	}
	for i := range l.TTMPs {
		name := l.TTMPs[i].Name
		l.TTMPs[i].Name = ClusterIDPrefix + name[len(name)-1:]
	}
	// ttmp6 has four bits for each of these, from bit 0 up.
	for i, name := range [...]string{"id_x", "id_y", "id_z", "max_id_x", "max_id_y", "max_id_z", "max_flat_id"} {
		l.TTMPs = append(l.TTMPs, Register{Name: "cluster_workgroup_" + name, File: "ttmp", First: 6, Count: 1, Mask: 0xf << (4 * i)})
	}
	size := fmt.Sprintf("%d,%d,%d workgroups", dims[0], dims[1], dims[2])
	if dims.all(variableClusterSide) {
		size = "a size that the launch chooses"
	}
	l.Notes = append(l.Notes, diag.Notef(diag.Clustered, "the kernel runs in clusters of %s, so on each axis a workgroup's id is "+
		"cluster_id * (cluster_workgroup_max_id + 1) + cluster_workgroup_id", size))
}
