;; Reads the mean of every 8 x 8 block from a baseline JPEG's scan (ITU-T T.81, annex F.2).
;; block_means.py lays out the memory and builds the tables. Damage gives 0.
(module
  (memory (export "memory") 1)

  ;; Copies the scan at $from without its stuffed zeros, as far as the end-of-image marker, and
  ;; returns its length. The copy runs downwards from $top, so that a little-endian load gives the
  ;; bits in order. Restart markers stay.
  (func (export "unstuff") (param $from i32) (param $end i32) (param $top i32) (result i32)
    (local $to i32) (local $bytes v128) (local $found i32) (local $count i32) (local $marker i32)
    (local.set $to (local.get $top))
    (loop $copy
      (if (i32.ge_u (local.get $from) (local.get $end)) (then (return (i32.const 0))))
      (local.set $bytes (v128.load (local.get $from)))
      (v128.store (i32.sub (local.get $to) (i32.const 16))
        (i8x16.shuffle 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0 (local.get $bytes) (local.get $bytes)))
      (local.set $found (i8x16.bitmask (i8x16.eq (local.get $bytes) (v128.const i64x2 -1 -1))))
      (if (i32.eqz (local.get $found)) (then
        (local.set $from (i32.add (local.get $from) (i32.const 16)))
        (local.set $to (i32.sub (local.get $to) (i32.const 16)))
        (br $copy)))
      ;; Keep all up to the first FF, and look at the byte after it.
      (local.set $count (i32.add (i32.ctz (local.get $found)) (i32.const 1)))
      (local.set $from (i32.add (local.get $from) (local.get $count)))
      (local.set $to (i32.sub (local.get $to) (local.get $count)))
      (local.set $marker (i32.load8_u (local.get $from)))
      (if (i32.eqz (local.get $marker)) (then
        (local.set $from (i32.add (local.get $from) (i32.const 1)))
        (br $copy)))
      (br_if $copy (i32.eq (i32.and (local.get $marker) (i32.const 0xF8)) (i32.const 0xD0))))
    (select (i32.sub (i32.sub (local.get $top) (local.get $to)) (i32.const 1)) (i32.const 0)
      (i32.and (i32.eq (local.get $marker) (i32.const 0xD9))
               (i32.lt_u (local.get $from) (local.get $end)))))

  ;; Passes over a block's 63 other coefficients from bit $at, and returns the bit after them.
  ;; A table entry holds the bits to pass in its low byte, and the coefficients in its high one.
  ;; $tables has runs of several codes by the next 13 bits, then single codes by the next 16.
  (func $skip (param $base i32) (param $at i32) (param $tables i32) (result i32)
    (local $next i64) (local $entry i32) (local $done i32) (local $after i32)
    (local.set $done (i32.const 1))
    (local.set $next (i64.shl
      (i64.load (i32.sub (local.get $base) (i32.shr_u (local.get $at) (i32.const 3))))
      (i64.extend_i32_u (i32.and (local.get $at) (i32.const 7)))))
    (loop $codes
      (local.set $entry (i32.load16_u (i32.add (local.get $tables)
        (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $next) (i64.const 51))) (i32.const 1)))))
      (local.set $after (i32.add (local.get $done) (i32.shr_u (local.get $entry) (i32.const 8))))
      (if (i32.ge_u (local.get $after) (i32.const 64)) (then
        ;; The end-of-block code counts 128. It ends the block unless the block was full before.
        (if (i32.lt_u (i32.sub (local.get $after) (i32.const 128)) (i32.const 64)) (then
          (return (i32.add (local.get $at) (i32.and (local.get $entry) (i32.const 255))))))
        (local.set $entry (i32.load16_u offset=16384 (i32.add (local.get $tables)
          (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $next) (i64.const 48))) (i32.const 1)))))
        (if (i32.eqz (local.get $entry)) (then (return (i32.const 0))))
        (local.set $after (i32.add (local.get $done) (i32.shr_u (local.get $entry) (i32.const 8))))
        (if (i32.ge_u (local.get $after) (i32.const 64)) (then
          (return (i32.add (local.get $at) (i32.and (local.get $entry) (i32.const 255))))))))
      ;; Loading from the old position need not wait for the entry, and leaves 26 bits or more.
      (local.set $next (i64.shl
        (i64.shl (i64.load (i32.sub (local.get $base) (i32.shr_u (local.get $at) (i32.const 3))))
                 (i64.extend_i32_u (i32.and (local.get $at) (i32.const 7))))
        (i64.extend_i32_u (local.get $entry))))
      (local.set $at (i32.add (local.get $at) (i32.and (local.get $entry) (i32.const 255))))
      (local.set $done (local.get $after))
      (br $codes))
    (unreachable))

  ;; Writes each block's mean as one byte of its plane, and returns 1. The plan, from address 16 to
  ;; $plan_end, has seven numbers for each block of a unit: its DC table, its AC tables, its
  ;; quantiser, its component's predictor (at 0, 4 or 8), its first byte, and how far that moves
  ;; with each column and with each row of units.
  (func (export "decode")
    (param $top i32) (param $length i32) (param $plan_end i32)
    (param $columns i32) (param $rows i32) (param $restart_interval i32) (result i32)
    (local $base i32) (local $at i32) (local $column i32) (local $row i32) (local $plan i32)
    (local $units i32) (local $restarts i32) (local $next i64) (local $entry i32) (local $mask i32)
    (local $value i32)
    (local.set $base (i32.sub (local.get $top) (i32.const 8)))
    (v128.store (i32.const 0) (v128.const i64x2 0 0))
    (loop $unit
      (local.set $plan (i32.const 16))
      (loop $block
        (local.set $next (i64.shl
          (i64.load (i32.sub (local.get $base) (i32.shr_u (local.get $at) (i32.const 3))))
          (i64.extend_i32_u (i32.and (local.get $at) (i32.const 7)))))
        ;; A DC entry's high byte says how many of its bits are the difference from the last mean.
        (local.set $entry (i32.load16_u (i32.add (i32.load (local.get $plan))
          (i32.shl (i32.wrap_i64 (i64.shr_u (local.get $next) (i64.const 48))) (i32.const 1)))))
        (if (i32.eqz (local.get $entry)) (then (return (i32.const 0))))
        (local.set $mask (i32.sub
          (i32.shl (i32.const 1) (i32.shr_u (local.get $entry) (i32.const 8))) (i32.const 1)))
        (local.set $value (i32.and (local.get $mask)
          (i32.wrap_i64 (i64.rotl (local.get $next) (i64.extend_i32_u (local.get $entry))))))
        ;; The lower half of the range stands for the negative differences.
        (local.set $value (i32.add (i32.load (i32.load offset=12 (local.get $plan)))
          (i32.sub (local.get $value) (select (i32.const 0) (local.get $mask)
            (i32.gt_u (local.get $value) (i32.shr_u (local.get $mask) (i32.const 1)))))))
        (i32.store (i32.load offset=12 (local.get $plan)) (local.get $value))
        ;; An eighth of the coefficient, rounded, plus 128, kept within a byte.
        (local.set $value (i32.shr_s
          (i32.add (i32.mul (local.get $value) (i32.load offset=8 (local.get $plan))) (i32.const 1028))
          (i32.const 3)))
        (if (i32.gt_u (local.get $value) (i32.const 255)) (then (local.set $value
          (select (i32.const 0) (i32.const 255) (i32.lt_s (local.get $value) (i32.const 0))))))
        (i32.store8
          (i32.add (i32.load offset=16 (local.get $plan))
            (i32.add (i32.mul (local.get $column) (i32.load offset=20 (local.get $plan)))
                     (i32.mul (local.get $row) (i32.load offset=24 (local.get $plan)))))
          (local.get $value))
        (local.set $at (call $skip (local.get $base)
          (i32.add (local.get $at) (i32.and (local.get $entry) (i32.const 255)))
          (i32.load offset=4 (local.get $plan))))
        (if (i32.ge_u (i32.sub (local.get $at) (i32.const 1))
                      (i32.shl (local.get $length) (i32.const 3)))
          (then (return (i32.const 0))))
        (local.set $plan (i32.add (local.get $plan) (i32.const 28)))
        (br_if $block (i32.lt_u (local.get $plan) (local.get $plan_end))))

      (local.set $column (i32.add (local.get $column) (i32.const 1)))
      (if (i32.eq (local.get $column) (local.get $columns)) (then
        (local.set $column (i32.const 0))
        (local.set $row (i32.add (local.get $row) (i32.const 1)))
        (if (i32.eq (local.get $row) (local.get $rows)) (then (return (i32.const 1))))))

      (local.set $units (i32.add (local.get $units) (i32.const 1)))
      (if (i32.eq (local.get $units) (local.get $restart_interval)) (then
        ;; The next whole bytes must be the marker that is due.
        (local.set $at (i32.shr_u (i32.add (local.get $at) (i32.const 7)) (i32.const 3)))
        (if (i32.ne (i32.load16_u offset=6 (i32.sub (local.get $base) (local.get $at)))
                    (i32.or (i32.const 0xFFD0) (i32.and (local.get $restarts) (i32.const 7))))
          (then (return (i32.const 0))))
        (local.set $at (i32.shl (i32.add (local.get $at) (i32.const 2)) (i32.const 3)))
        (local.set $restarts (i32.add (local.get $restarts) (i32.const 1)))
        (local.set $units (i32.const 0))
        (v128.store (i32.const 0) (v128.const i64x2 0 0))))
      (br $unit))
    (unreachable))
)
