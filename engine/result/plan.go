package result

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Plan is the runs that a study asks for.
type Plan struct {
	Runs         []Planned
	Expectations int
	// Hopeless says of each live expectation with too few repeats that it could never pass.
	Hopeless []string
}

// Download is some releases that have yet to be installed, and about how much room they will take.
type Download struct{ Releases, Megabytes int }

func (d Download) String() string {
	return fmt.Sprintf("%s to download, about %s once unpacked", english.Plural(d.Releases, "release", ""), humanize.Bytes(uint64(d.Megabytes)*humanize.MByte))
}

// Planned is a run that has not been made.
type Planned struct {
	ID, App, Version string
	Mode             Mode
	// Skipped says that the run needs a live model and will not get one.
	Skipped bool
}
