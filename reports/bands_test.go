package reports

import (
	"slices"
	"strconv"
	"testing"
)

func TestBandsKeepEveryColumnOnceAndUnderItsLabel(t *testing.T) {
	for columns, wantBands := range map[int]int{1: 1, 8: 1, 9: 2, 25: 4} {
		var names []string
		for i := range columns {
			names = append(names, strconv.Itoa(i))
		}
		row := cells(append([]string{"label"}, names...)...)
		parts := grid{header: row, rows: [][][]string{row}}.bands()
		var got []string
		for _, part := range parts {
			if len(part.header) > mostColumns+1 || part.rows[0][0][0] != "label" || !slices.EqualFunc(part.header, part.rows[0], slices.Equal) {
				t.Errorf("%d columns: a band is %v", columns, part)
			}
			got = append(got, slices.Concat(part.rows[0][1:]...)...)
		}
		if len(parts) != wantBands || !slices.Equal(got, names) {
			t.Errorf("%d columns: %d bands with %v", columns, len(parts), got)
		}
	}
}
