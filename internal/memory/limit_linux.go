package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
)

var root = os.DirFS("/")

func limit() int { return min(meminfo(root, "MemTotal"), cgroupLimit(root)) }

func available() int { return meminfo(root, "MemAvailable") }

// meminfo returns a figure of /proc/meminfo in bytes, or no limit if it cannot be read.
func meminfo(root fs.FS, name string) int {
	text, _ := fs.ReadFile(root, "proc/meminfo")
	_, rest, _ := strings.Cut(string(text), name+":")
	figure, _, _ := strings.Cut(rest, "kB")
	kibibytes, err := strconv.Atoi(strings.TrimSpace(figure))
	if err != nil {
		return math.MaxInt
	}
	return kibibytes << 10
}

// cgroupLimit returns the lowest limit of the process's cgroup and those above it, in either version of cgroups.
func cgroupLimit(root fs.FS) int {
	lowest := math.MaxInt
	text, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && !strings.Contains(fields[1], "memory") {
			continue
		}
		file := "memory.max"
		if fields[1] != "" {
			file = "memory.limit_in_bytes"
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			figure, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", fields[1], group, file))
			if bytes, err := strconv.Atoi(strings.TrimSpace(string(figure))); err == nil {
				lowest = min(lowest, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return lowest
}
