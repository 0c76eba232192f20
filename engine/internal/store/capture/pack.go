package capture

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/store/upgrade"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// packed is the first line of a packed capture. The bodies follow it byte for
// byte, so that neither writing nor reading has to parse them.
type packed struct {
	Capture
	// Sizes are the lengths of each exchange's body and reply, then of each message's body.
	Sizes []int `json:"sizes"`
}

// onDisk is a capture as it is read, of any format.
type onDisk struct {
	packed
	StoredFailure jsondoc.Doc `json:"failure"`
}

// accept checks a capture that has just been read, and brings it into today's format.
func (d *onDisk) accept() (err error) {
	if slices.ContainsFunc(d.WithProbes(), func(c *Capture) bool {
		return c == nil || slices.Contains(c.Servers, nil) || slices.Contains(c.Workspaces, nil) || slices.Contains(c.Hops, nil) ||
			slices.Contains(c.AllExchanges(), nil) || slices.Contains(c.AllMCP(), nil)
	}) {
		return errors.New("a list holds null")
	}
	d.Format = Format
	d.Failure, err = upgrade.Failure(d.StoredFailure)
	return err
}

func pack(c *Capture) []byte {
	head := packed{Capture: *c}
	head.Exchanges, head.MCP = nil, nil
	var bodies []string
	for _, exchange := range c.Exchanges {
		bare := *exchange
		bodies = append(bodies, string(bare.Body), bare.Reply)
		bare.Body, bare.Reply = "", ""
		head.Exchanges = append(head.Exchanges, &bare)
	}
	for _, message := range c.MCP {
		bare := *message
		bodies, bare.Body = append(bodies, string(bare.Body)), ""
		head.MCP = append(head.MCP, &bare)
	}
	total := 0
	for _, body := range bodies {
		head.Sizes, total = append(head.Sizes, len(body)), total+len(body)
	}
	out := bytes.NewBufferString(string(jsondoc.Of(head)) + "\n")
	out.Grow(total)
	for _, body := range bodies {
		out.WriteString(body)
	}
	return out.Bytes()
}

var errLayout = errors.New("its bodies do not fit its header")

func unpack(data string) (*Capture, error) {
	line, rest, _ := strings.Cut(data, "\n")
	if err := jsondoc.CheckFormat("capture", int(jsondoc.Doc(line).Get("format").Int()), Format); err != nil {
		return nil, err
	}
	var head onDisk
	if err := json.Unmarshal([]byte(line), &head); err != nil {
		return nil, err
	}
	if err := head.accept(); err != nil {
		return nil, err
	}
	if len(head.Sizes) != 2*len(head.Exchanges)+len(head.MCP) {
		return nil, errLayout
	}
	bodies := make([]string, len(head.Sizes))
	for i, size := range head.Sizes {
		if size < 0 || size > len(rest) {
			return nil, errLayout
		}
		bodies[i], rest = rest[:size], rest[size:]
	}
	for i, exchange := range head.Exchanges {
		exchange.Body, exchange.Reply = jsondoc.Doc(bodies[2*i]), bodies[2*i+1]
	}
	for i, message := range head.MCP {
		message.Body = jsondoc.Doc(bodies[2*len(head.Exchanges)+i])
	}
	return &head.Capture, nil
}
