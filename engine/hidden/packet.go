package hidden

// PacketSize is the dispatch packet's size in bytes.
const PacketSize = 64

// Packet is hsa_kernel_dispatch_packet_t. The gaps at 10 and 48 are reserved.
var Packet = []Slot{
	{Name: "header", Offset: 0, Size: 2},
	{Name: "setup", Offset: 2, Size: 2},
	{Name: "workgroup_size_x", Offset: 4, Size: 2},
	{Name: "workgroup_size_y", Offset: 6, Size: 2},
	{Name: "workgroup_size_z", Offset: 8, Size: 2},
	{Name: "grid_size_x", Offset: 12, Size: 4},
	{Name: "grid_size_y", Offset: 16, Size: 4},
	{Name: "grid_size_z", Offset: 20, Size: 4},
	{Name: "private_segment_size", Offset: 24, Size: 4},
	{Name: "group_segment_size", Offset: 28, Size: 4},
	{Name: "kernel_object", Offset: 32, Size: 8},
	{Name: "kernarg_address", Offset: 40, Size: 8},
	{Name: "completion_signal", Offset: 56, Size: 8},
}
