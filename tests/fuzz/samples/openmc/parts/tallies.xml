<tallies>
  <mesh id="1" dimension="2 1" lower_left="-9 -9" width="9 18"/>
  <mesh id="2" type="cylindrical" r_grid="0 1 2" phi_grid="0 6.2832" z_grid="0 1" origin="0 0 1"/>
  <mesh id="3" type="rectilinear" x_grid="0 1" y_grid="0 1 3" z_grid="0 1"/>
  <filter id="1" type="mesh" bins="1" translation="1 0 0"/>
  <filter id="2" type="mesh" bins="2"/>
  <filter id="3" type="mesh" bins="3"/>
  <filter id="4" type="energy" bins="0 1e4 2e7"/>
  <filter id="5" type="time" bins="0 1e-6"/>
  <tally id="1" name="rates" filters="1 4" scores="(n,gamma) flux" nuclides="H1 total"/>
  <tally id="2" filters="2 5" scores="absorption"/>
  <tally id="3" filters="3" scores="total"><filter type="material" bins="1"/></tally>
</tallies>
