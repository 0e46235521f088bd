// Elementwise ops and reductions, in launches of their own.
// RUN: %check %s --integers --entry transpose
// RUN: %check %s --integers --entry divide --arg 5x301 --arg 5x301
// RUN: %check %s --integers --entry scalars
// RUN: %check %s --integers --entry dot --arg 5000 --arg 5000 --arg _
// RUN: %check %s --integers --entry matvec
// RUN: %check %s --integers --entry column_minima --arg 100x70 --arg 70
// RUN: %check %s --integers --entry column_minima --arg 0x70 --arg 70
// RUN: %check %s --integers --entry keeps_nan
// RUN: %check %s --integers --entry argmax
// RUN: %check %s --entry ignores_the_edge
// RUN: %check %s --entry softmax

#both = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @transpose(%X: memref<70x3x50xi16>, %Y: memref<50x3x70xi16>) {
  linalg.transpose ins(%X : memref<70x3x50xi16>) outs(%Y : memref<50x3x70xi16>) permutation = [2, 1, 0]
  return
}

// The divisor is 0 only just past the edge.
func.func @divide(%X: memref<?x?xi32>, %Y: memref<?x?xi32>) {
  linalg.generic {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%X : memref<?x?xi32>) outs(%Y : memref<?x?xi32>) {
  ^bb0(%x: i32, %old: i32):
    %width = arith.constant 301 : index
    %scale = arith.constant 1000 : i32
    %j = linalg.index 1 : index
    %left = arith.subi %width, %j : index
    %divisor = arith.index_cast %left : index to i32
    %scaled = arith.muli %x, %scale : i32
    %y = arith.divsi %scaled, %divisor : i32
    linalg.yield %y : i32
  }
  return
}

func.func @scalars(%X: memref<f32>, %Y: memref<f32>, %Z: memref<4x9xf32>) {
  linalg.add ins(%X, %X : memref<f32>, memref<f32>) outs(%Y : memref<f32>)
  linalg.broadcast ins(%Y : memref<f32>) outs(%Z : memref<4x9xf32>) dimensions = [0, 1]
  return
}

func.func @dot(%X: memref<?xf32>, %Y: memref<?xf32>, %Z: memref<f32>) {
  linalg.dot ins(%X, %Y : memref<?xf32>, memref<?xf32>) outs(%Z : memref<f32>)
  return
}

func.func @matvec(%A: memref<37x300xf16>, %X: memref<300xf16>, %Y: memref<37xf32>) {
  linalg.matvec ins(%A, %X : memref<37x300xf16>, memref<300xf16>) outs(%Y : memref<37xf32>)
  return
}

func.func @column_minima(%X: memref<?x?xi32>, %Y: memref<?xi32>) {
  %highest = arith.constant 99 : i32
  linalg.fill ins(%highest : i32) outs(%Y : memref<?xi32>)
  linalg.reduce ins(%X : memref<?x?xi32>) outs(%Y : memref<?xi32>) dimensions = [0]
      (%x: i32, %least: i32) {
    %next = arith.minsi %x, %least : i32
    linalg.yield %next : i32
  }
  return
}

// About one row in twenty holds no 0, and so gives no NaN.
func.func @keeps_nan(%X: memref<200x20xf32>, %Y: memref<200xf32>) {
  linalg.reduce ins(%X : memref<200x20xf32>) outs(%Y : memref<200xf32>) dimensions = [1]
      (%x: f32, %most: f32) {
    %one = arith.divf %x, %x : f32
    %next = arith.maximumf %one, %most : f32
    linalg.yield %next : f32
  }
  return
}

// Only zeros from past the edge could beat the negative values.
func.func @ignores_the_edge(%X: memref<9x100xf32>, %Y: memref<9xf32>) {
  %lowest = arith.constant 0xFF800000 : f32
  linalg.fill ins(%lowest : f32) outs(%Y : memref<9xf32>)
  linalg.reduce ins(%X : memref<9x100xf32>) outs(%Y : memref<9xf32>) dimensions = [1]
      (%x: f32, %most: f32) {
    %size = math.absf %x : f32
    %negative = arith.negf %size : f32
    %next = arith.maxnumf %negative, %most : f32
    linalg.yield %next : f32
  }
  return
}

// Ties go to the first, so the order of the loop shows.
func.func @argmax(%X: memref<300x40xf32>, %Most: memref<300xf32>, %Where: memref<300xi32>) {
  linalg.generic {indexing_maps = [#both, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%X : memref<300x40xf32>) outs(%Most, %Where : memref<300xf32>, memref<300xi32>) {
  ^bb0(%x: f32, %most: f32, %where: i32):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i32
    %wins = arith.cmpf ogt, %x, %most : f32
    %next_most = arith.select %wins, %x, %most : f32
    %next_where = arith.select %wins, %here, %where : i32
    linalg.yield %next_most, %next_where : f32, i32
  }
  return
}

!rows = memref<9x100xf32>
func.func @softmax(%X: !rows, %Y: !rows) {
  %lowest = arith.constant 0xFF800000 : f32
  %zero = arith.constant 0.0 : f32
  %Max = memref.alloc() : memref<9xf32>
  %Sum = memref.alloc() : memref<9xf32>
  linalg.fill ins(%lowest : f32) outs(%Max : memref<9xf32>)
  linalg.reduce { arith.maxnumf } ins(%X : !rows) outs(%Max : memref<9xf32>) dimensions = [1]
  linalg.generic {indexing_maps = [#both, #row, #both], iterator_types = ["parallel", "parallel"]}
      ins(%X, %Max : !rows, memref<9xf32>) outs(%Y : !rows) {
  ^bb0(%x: f32, %max: f32, %old: f32):
    %shifted = arith.subf %x, %max : f32
    %e = math.exp %shifted fastmath<afn> : f32
    linalg.yield %e : f32
  }
  linalg.fill ins(%zero : f32) outs(%Sum : memref<9xf32>)
  linalg.reduce { arith.addf } ins(%Y : !rows) outs(%Sum : memref<9xf32>) dimensions = [1]
  linalg.elementwise kind=#linalg.elementwise_kind<div> indexing_maps = [#both, #row, #both]
      ins(%Y, %Sum : !rows, memref<9xf32>) outs(%Y : !rows)
  memref.dealloc %Max : memref<9xf32>
  memref.dealloc %Sum : memref<9xf32>
  return
}
